/** Remold on one machine, with no containers. */
export { diagnose, type Finding } from './diagnose.ts';
export { down } from './down.ts';
export { defaultHome, StackError } from './home.ts';
export { up, type UpOptions } from './up.ts';
