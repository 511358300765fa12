export { keepDocResults } from './doc-fields.ts';
export { keepDocxResults } from './docx-fields.ts';
export { markEquationSigns } from './equations.ts';
export { keepOdfResults } from './odf-fields.ts';
export { keepRtfResults } from './rtf-fields.ts';
export { keepSlideResults } from './slide-fields.ts';
