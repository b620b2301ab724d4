import { KernelLane } from '../../index/machine/kernel-lane';
import { exposeToParent } from './threads';

exposeToParent(new KernelLane());
