/** One line of JSON, in the shape of the API's and the controller's, without the start-up time of a logging library. */
export function log(level: 'info' | 'warn' | 'error', msg: string, fields: object = {}): void {
  console.log(JSON.stringify({ level, time: new Date().toISOString(), component: 'worker', ...fields, msg }));
}
