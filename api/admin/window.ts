/** What `stats` is asked about. The generated types import it, so it stands apart from the code that imports them. */
export interface Window {
  since: Date;
  until: Date;
  workerTypes: string[];
}
