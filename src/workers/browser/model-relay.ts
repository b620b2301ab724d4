import { expose } from 'comlink';
import { Relay } from './relay';

expose(new Relay());
