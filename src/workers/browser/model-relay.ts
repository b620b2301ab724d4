import { expose } from 'comlink';
import { Relay } from '../../bytes/browser-relay';

expose(new Relay());
