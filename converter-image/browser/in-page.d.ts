export interface Survey {
  /** Of all the content, in CSS pixels. */
  width: number;
  height: number;
  /** Each character of the visible text, once. */
  letters: string;
  hasOwnFonts: boolean;
  hasScripts: boolean;
  hasMedia: boolean;
  /** By their names in a PDF. */
  properties: Record<string, string | undefined>;
}

/** Cancels a script's leaving, which would stop the page from loading, and logs the address after `notice`. */
export function stayOnPage(notice: string): void;
/** Ends animations, and shows what waits for a script or for scrolling. */
export function showFinalState(): void;
/** Opens boxes that scroll or fold, and takes out unseen text. */
export function fitForPaper(): void;
/** They lead nowhere outside their site. */
export function dropRelativeLinks(): void;
export function survey(): Promise<Survey>;
export function addStyle(css: string): void;
/** Resolves once no element or text has changed for so long. It needs scripts to be on. */
export function untilQuiet(milliseconds: number): Promise<void>;
export function measureWidth(): number;
