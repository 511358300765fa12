/** The package has types, but its `exports` do not lead to them. */
declare module '@bramus/specificity' {
  import type { Selector } from 'css-tree';

  const Specificity: { calculateForAST(selector: Selector): { value: { a: number; b: number; c: number } } };
  export default Specificity;
}
