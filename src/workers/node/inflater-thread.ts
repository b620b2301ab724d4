import { Inflater } from '../../bytes/archives/inflater';
import { exposeToParent } from './threads';

exposeToParent(new Inflater());
