import { ADMIN, findAccess } from '../access.ts';
import { send, textOf } from '../../client/http.ts';
import { printable } from '../terminal/text.ts';

interface Answer<Result> {
  data?: { result: Result };
  errors?: { message: string }[];
}

/** Gives the field that `query` names `result`. It is never repeated, as a mutation may have been carried out. */
export async function ask<Result>(query: string, variables: object): Promise<Result> {
  const { url: address, secret } = findAccess(ADMIN);
  if (!/^https?:\/\/./.test(address)) throw new Error(`${ADMIN.url} must be an http or https URL.`);
  const url = new URL(address.replace(/(\/graphql)?\/*$/, '') + '/graphql');
  const headers = { authorization: `Bearer ${secret}`, 'content-type': 'application/json' };
  const response = await send(url, { method: 'POST', headers, body: JSON.stringify({ query, variables }) });
  const text = await textOf(url, response);
  const { data, errors } = (
    response.headers['content-type']?.includes('json') ? JSON.parse(text) : {}
  ) as Answer<Result>;
  if (errors) throw new Error(errors.map(({ message }) => printable(message)).join('\n'));
  if (!data) throw new Error(`${url.href} answered ${response.statusCode}, not as the admin API does.`);
  return data.result;
}
