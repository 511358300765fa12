import { FORMATS, type FormatName } from '../catalog/formats.ts';

/** What a file's bytes allow it to be. */
export interface Fit {
  /** Its type when nobody says otherwise. */
  mime: string;
  /** Types that the bytes fit as well: declaring one of them decides. */
  others: string[];
  /** The bytes cannot tell these types apart at all, so the file's name may. */
  byName?: boolean;
  /** A web archive, unless it is named as an e-mail: a draft has the same headers. */
  mayBeMail?: boolean;
}

export function mimesOf(...formats: FormatName[]): string[] {
  return formats.map((format) => FORMATS[format].mime);
}

export function fit(format: FormatName, ...others: FormatName[]): Fit {
  return { mime: FORMATS[format].mime, others: mimesOf(...others) };
}
