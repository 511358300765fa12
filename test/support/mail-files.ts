/** One message, as a mail program and as Outlook save it. */
import CFB from 'cfb';
import iconv from 'iconv-lite';
import { picture } from './document-files.ts';

const logo = await picture();
const html = `<style>.preview { display: none } p { page: WordSection1 }</style><p class="preview">Preview</p><p>The café is booked.</p>
<img src="cid:logo@example.com"><script>alert(1)</script>`;

export const SHOWN =
  /Lunch at the café From: Ann Lee \S+ann@example.com\S+ To: Bo \S+bo@example.com\S+ Date: Tue, 0?5 Mar 2024 09:00:00 \S+ Attachments: menü.pdf The café is booked\.$/;

const eml = `From: Ann Lee <ann@example.com>
To: Bo <bo@example.com>
Subject: =?UTF-8?Q?Lunch_at_the_caf=C3=A9?=
Date: Tue, 5 Mar 2024 09:00:00 +0000
MIME-Version: 1.0
Content-Type: multipart/mixed; boundary="outer"

--outer
Content-Type: multipart/alternative; boundary="inner"

--inner
Content-Type: text/plain

Fallback
--inner
Content-Type: text/html; charset=iso-8859-1
Content-Transfer-Encoding: base64

${Buffer.from(html, 'latin1').toString('base64')}
--inner--
--outer
Content-Type: image/png
Content-ID: <logo@example.com>
Content-Transfer-Encoding: base64

${logo.toString('base64')}
--outer
Content-Type: application/pdf
Content-Disposition: attachment; filename*=UTF-8''men%C3%BC.pdf

${'%PDF '.repeat(30)}
--outer--
`;

function words(...values) {
  return Buffer.from(Uint32Array.from(values).buffer);
}

/** Each stream is named by its property and its type. With `codePage`, text is in the older format. */
export function msgOf({ subject, text, html, rtf, codePage, attachments = [] }) {
  const file = CFB.utils.cfb_new();
  function put(folder, property, value) {
    if (value === undefined) return;
    const [type, bytes] = Buffer.isBuffer(value)
      ? ['0102', value]
      : [codePage ? '001E' : '001F', iconv.encode(value, codePage ? `cp${codePage}` : 'utf-16le')];
    CFB.utils.cfb_add(file, `${folder}/__substg1.0_${property}${type}`, bytes);
  }
  const sent = (BigInt(Date.parse('2024-03-05T09:00Z')) + 11_644_473_600_000n) * 10_000n;
  const fixed = [Buffer.alloc(32), words(0x00390040, 0, Number(sent & 0xffffffffn), Number(sent >> 32n))];
  if (codePage) fixed.push(words(0x3ffd0003, 0, codePage, 0));
  CFB.utils.cfb_add(file, '/__properties_version1.0', Buffer.concat(fixed));
  const stored = rtf && Buffer.concat([words(rtf.length + 12, rtf.length), Buffer.from(`MELA\0\0\0\0${rtf}`)]);
  const own = { '001A': 'IPM.Note', '0037': subject, '0C1A': 'Ann Lee', '0C1F': 'ann@example.com' };
  for (const [property, value] of Object.entries({ ...own, 1000: text, 1009: stored, 1013: html }))
    put('', property, value);
  put('/__recip_version1.0_#00000000', '3001', 'Bo');
  put('/__recip_version1.0_#00000000', '3003', 'bo@example.com');
  for (const [index, { name, id, bytes }] of attachments.entries()) {
    for (const [property, value] of Object.entries({ 3707: name, 3712: id, 3701: bytes }))
      put(`/__attach_version1.0_#0000000${index}`, property, value);
  }
  return Buffer.from(CFB.write(file, { type: 'buffer' }));
}

export const MAILS = {
  eml: Buffer.from(eml.replaceAll('\n', '\r\n')),
  msg: msgOf({
    subject: 'Lunch at the café',
    text: 'Fallback',
    html: Buffer.from(html),
    attachments: [
      { name: 'logo.png', id: 'logo@example.com', bytes: logo },
      { name: 'menü.pdf', bytes: Buffer.from('%PDF') },
    ],
  }),
};
