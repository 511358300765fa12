import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const folders = process.env.PATH?.split(delimiter) ?? [];

/** 7-Zip's command is `7z` in Debian 13. Before that it was `7zz`, and `7z` was p7zip, which is too old. */
export const SEVEN_ZIP = folders.some((folder) => existsSync(join(folder, '7zz'))) ? '7zz' : '7z';
