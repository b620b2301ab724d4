import { expose } from 'comlink';
import { Inflater } from '../../bytes/archives/inflater';

expose(new Inflater());
