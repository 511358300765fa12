/** Inputs that are addresses. The service fetches them before the plan is made, which needs their names and types. */
import { hash } from 'node:crypto';
import pLimit from 'p-limit';
import type { Remold } from '../../client/index.ts';
import { reasonOf } from '../failure.ts';
import { failed, type InputFile, type Outcome } from './task.ts';

const AT_ONCE = 4;

export class Imports {
  /** The ids of the files that it has made. */
  readonly fileIds: string[] = [];
  readonly #client: Remold;

  constructor(client: Remold) {
    this.#client = client;
  }

  fetch(addresses: string[], outputFolder = '.'): Promise<(InputFile | Outcome)[]> {
    return pLimit(AT_ONCE).map(addresses, async (url) => {
      const path = shownAddress(url);
      try {
        const file = await this.#client.importFile({ url });
        this.fileIds.push(file.id);
        const id = `address:${hash('sha256', url)}/${file.original_name.replaceAll(/^\.|[/\\\p{Cc}]/gu, '_')}`;
        return {
          path,
          id,
          inode: id,
          stamp: file.sha256,
          mime: file.mime_type,
          isNamed: true,
          outputFolder,
          importedAs: file.id,
        };
      } catch (error) {
        const { code, message } = reasonOf(error);
        return failed(path, code, message);
      }
    });
  }
}

/** Without its user and its query, which may be credentials. */
export function shownAddress(address: string): string {
  return address.replace(/[?#].*/s, '').replace(/(?<=^\w+:\/\/)[^/]*@/, '');
}
