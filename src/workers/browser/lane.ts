import { expose } from 'comlink';
import { KernelLane } from '../../index/machine/kernel-lane';

expose(new KernelLane());
