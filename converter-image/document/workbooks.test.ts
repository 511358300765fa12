import { readFile } from 'node:fs/promises';
import CFB from 'cfb';
import iconv from 'iconv-lite';
import sharp from 'sharp';
import t from 'tap';
import { odfOf, picture, sheetXml, useAuthor, zipOf } from '../../test/support/document-files.ts';
import { entryOf, insidesOf, textOf } from '../../test/support/document-judges.ts';
import { useEngine } from '../../test/support/engine.ts';
import { startEngine } from './index.ts';

const { convert, examine, home } = await useEngine(t, startEngine);
const save = await useAuthor(t);
const OOXML = 'http://schemas.openxmlformats.org';
const MAIN = `xmlns="${OOXML}/spreadsheetml/2006/main" xmlns:r="${OOXML}/officeDocument/2006/relationships"`;

function links(...targets) {
  const link = ([type, target, mode = 'Internal']) =>
    `<Relationship Id="${type}" Type="${OOXML}/officeDocument/2006/relationships/${type}" Target="${target}" TargetMode="${mode}"/>`;
  return `<Relationships xmlns="${OOXML}/package/2006/relationships">${targets.map(link).join('')}</Relationships>`;
}

/** One sheet, `May`, with a row for each of `cells`: a cell's attributes, `>`, and its content. */
function xlsxOf(cells, { calculation = '', afterCells = '', parts = {} } = {}) {
  const rows = cells.map((cell, index) => `<row r="${index + 1}"><c r="A${index + 1}" ${cell}</c></row>`);
  return zipOf({
    '[Content_Types].xml': `<Types xmlns="${OOXML}/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="xml" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml"/></Types>`,
    '_rels/.rels': links(['officeDocument', 'xl/workbook.xml']),
    'xl/_rels/workbook.xml.rels': links(
      ['worksheet', 'worksheets/sheet1.xml'],
      ['styles', 'styles.xml'],
      ['theme', 'theme.xml'],
    ),
    'xl/workbook.xml': `<workbook ${MAIN}><sheets><sheet name="May" sheetId="1" r:id="worksheet"/></sheets><calcPr ${calculation}/></workbook>`,
    'xl/worksheets/sheet1.xml': `<worksheet ${MAIN}><sheetData>${rows.join('')}</sheetData>${afterCells}</worksheet>`,
    ...parts,
  });
}

async function csvOf(input, source) {
  const { path, ...rest } = await examine(await input, source, 'csv');
  return { lines: (await readFile(path, 'utf8')).trimEnd().split('\n'), ...rest };
}

const SHEET_NAME = 'MID(CELL("filename",A1),FIND("]",CELL("filename",A1))+1,31)';

t.test("an xlsx shows its formulas' stored results", async (t) => {
  const input = await xlsxOf([
    '><f>TODAY()</f><v>40000</v>',
    't="str"><f>CELL("filename")</f><v>C:\\[Plan.xlsx]May</v>',
    't="b"><f>RAND()>2</f><v>1</v>',
    't="e"><f>NOSUCH()</f><v>#NAME?</v>',
    't="str"><f t="array" ref="A5:A6">_xlfn.TEXTSPLIT("p q",," ")</f><v>p</v>',
    't="str"><v>q</v>',
  ]);
  const stored = ['40000', 'C:\\[Plan.xlsx]May', 'TRUE', '#NAME?', 'p', 'q'];
  t.match(await csvOf(input, 'xlsx'), { lines: stored, codes: { length: 0 }, input: { sheets: ['May'] } });
  t.match(textOf(await convert(input, 'xlsx', 'pdf')), stored.join(' '));
  const ods = await examine(input, 'xlsx', 'ods');
  t.match(textOf(ods.path), /Plan.xlsx\]May .* p q/);
  t.match(insidesOf(ods.path), 'of:=TODAY()', 'a workbook keeps the formulas that it can');
  t.match(ods.warnings[0], { code: 'content_omitted', message: 'A2 and A5' });
});

t.test('formulas are calculated where nothing is stored, or the file asks for it', async (t) => {
  const open = ['><v>3</v>', '><f t="shared" ref="A2:A3" si="0">A1*2</f><v>6</v>', '><f t="shared" si="0"/>'];
  for (const calculation of ['', 'calcMode="manual"']) {
    const result = await csvOf(xlsxOf([...open, `><f>${SHEET_NAME}</f><v/>`], { calculation }), 'xlsx');
    t.same([result.lines, result.codes], [['3', '6', '12', 'May'], []]);
  }
  const stale = ['><v>3</v>', '><f>A1*2</f><v>0</v>', '><f>NOSUCH()</f><v>7</v>', '><f>A3+A2</f><v>1</v>'];
  const input = await xlsxOf(stale, { calculation: 'fullCalcOnLoad="1"' });
  const result = await csvOf(input, 'xlsx');
  t.same([result.lines, result.codes], [['3', '6', '7', '13'], []]);
  t.match(entryOf(await convert(input, 'xlsx', 'xlsx'), 'xl/worksheets/sheet1.xml').toString(), 'A1*2</f><v>6</v>');
});

t.test("a formula that cannot be calculated is named, and none shows the worker's path", async (t) => {
  const input = await xlsxOf(
    ['><f>1/0</f>', '><f>NOSUCH()</f>', '><f>CELL("filename")</f>', 't="inlineStr"><is><t>Next</t></is>'],
    {
      afterCells:
        '<hyperlinks><hyperlink ref="A4" r:id="hyperlink"/><hyperlink ref="A1" r:id="hyperlink"/></hyperlinks>',
      parts: { 'xl/worksheets/_rels/sheet1.xml.rels': links(['hyperlink', 'June.xlsx', 'External']) },
    },
  );
  for (const target of ['csv', 'pdf', 'html', 'ods']) {
    const { path, warnings } = await examine(input, 'xlsx', target);
    t.match(warnings, [{ code: 'value_not_calculated', message: 'in May!A2 and May!A3 could' }], target);
    t.notMatch(insidesOf(path), home);
    if (target !== 'csv') t.match(insidesOf(path), 'June.xlsx');
  }
});

const formula = (text, result = '') => `<table:table-cell table:formula="of:=${text}" ${result}/>`;

t.test('an ods shows its stored results', async (t) => {
  const stored = formula('TODAY()', 'office:value-type="float" office:value="5"').replace(
    '/>',
    '><text:p>5</text:p></table:table-cell>',
  );
  const { lines, codes } = await csvOf(odfOf('spreadsheet', sheetXml('One', [[stored, formula('[.A1]*2')]])), 'ods');
  t.same([lines, codes], [['5,10'], []]);
});

t.test('an xls shows its stored results, of every kind', async (t) => {
  const text = (column) => formula(`&quot;was&quot;&amp;[.A${column}]`);
  const rows = [1, 2, 3].map((row) => [formula('1000+234'), text(row), formula('1=1'), formula('1/0')]);
  const file = CFB.read(await save('xls', sheetXml('One', rows)), { type: 'buffer' });
  const entry = CFB.find(file, '/Workbook');
  // The formulas are changed and their results are not, so that calculating would show.
  const stream = Buffer.from(entry.content).toString('latin1');
  const changed = stream.replaceAll('\x1e\xe8\x03', '\x1e\x01\x00');
  t.not(changed, stream);
  entry.content = Buffer.from(changed, 'latin1');
  const { lines, codes } = await csvOf(CFB.write(file, { type: 'buffer' }), 'xls');
  t.same([lines, codes], [rows.map(() => '1234,was1234,TRUE,#DIV/0!'), []]);
});

t.test('an XML Spreadsheet 2003 opens as a workbook', async (t) => {
  const cell = (type, value, more = '') => `<Cell ${more}><Data ss:Type="${type}">${value}</Data></Cell>`;
  const space = '"urn:schemas-microsoft-com:office:spreadsheet"';
  const xml = (encoding) => `\n<?xml version="1.0" encoding="${encoding}"?><Workbook xmlns=${space} xmlns:ss=${space}>
<Worksheet ss:Name="Café"><Table><Row>${cell('String', '007 é')}${cell('Boolean', 1)}${cell('Error', '#N/A')}
${cell('Number', 5, 'ss:Formula="=RAND()"')}<Cell ss:Formula="=RC[-1]*2"/></Row></Table></Worksheet></Workbook>`;
  for (const encoding of ['utf-8', 'utf-16', 'windows-1252']) {
    const { lines, codes, input } = await csvOf(iconv.encode(xml(encoding), encoding), 'xls');
    t.same([lines, codes, input], [['007 é,TRUE,#N/A,5,10'], [], { sheets: ['Café'] }], encoding);
  }
  await t.rejects(csvOf(Buffer.from(xml('utf-8').slice(0, -40)), 'xls'), { code: 'invalid_input' });
});

function tableIn(style) {
  const colours = { dk1: '000000', lt1: 'FFFFFF', accent1: '0000FF' };
  const scheme = Object.entries(colours).map(([name, rgb]) => `<${name}><srgbClr val="${rgb}"/></${name}>`);
  const fill = (colour) => `<fill><patternFill patternType="solid">${colour}</patternFill></fill>`;
  const text = (words, format = 0) => `s="${format}" t="inlineStr"><is><t>${words}</t></is>`;
  return xlsxOf([text('Head'), text('One'), text('Two'), text('Own', 1)], {
    afterCells: '<tableParts><tablePart r:id="table"/></tableParts>',
    parts: {
      'xl/worksheets/_rels/sheet1.xml.rels': links(['table', '../tables/table1.xml']),
      'xl/tables/table1.xml': `<table ${MAIN} id="1" displayName="Stock" ref="A1:A4"><tableStyleInfo name="${style}" showRowStripes="1"/></table>`,
      'xl/theme.xml': `<theme xmlns="${OOXML}/drawingml/2006/main"><themeElements><clrScheme>${scheme.join('')}</clrScheme></themeElements></theme>`,
      'xl/styles.xml': `<styleSheet ${MAIN}><fonts><font><sz val="11"/></font></fonts>
<fills><fill/><fill/>${fill('<fgColor rgb="FFFF0000"/>')}</fills><borders><border/></borders>
<cellXfs><xf fontId="0" fillId="0" borderId="0"/><xf fontId="0" fillId="2" borderId="0" applyFill="1"/></cellXfs>
<dxfs><dxf>${fill('<bgColor rgb="FF00FF00"/>')}</dxf></dxfs>
<tableStyles><tableStyle name="Mine"><tableStyleElement type="headerRow" dxfId="0"/></tableStyle></tableStyles></styleSheet>`,
    },
  });
}

t.test("a table's style is drawn, beneath what its cells set themselves", async (t) => {
  const fillsOf = async (style) => {
    const { path, codes } = await examine(await tableIn(style), 'xlsx', 'html');
    const cells = (await readFile(path, 'utf8')).match(/<td.*?<\/td>/gs);
    return [cells.map((cell) => /bgcolor="#(\w+)/.exec(cell)?.[1] ?? '').join(), codes];
  };
  t.same(await fillsOf('TableStyleMedium2'), ['0000FF,CCCCFF,,FF0000', []]);
  t.same(await fillsOf('Mine'), ['00FF00,,,FF0000', []]);
  t.same(await fillsOf('Unheard'), [',,,FF0000', ['appearance_changed']]);
  const zip = await convert(await tableIn('TableStyleMedium2'), 'xlsx', 'zip', { options: { dpi: 50 } });
  const pixels = await sharp(entryOf(zip, '*.png')).removeAlpha().raw().toBuffer();
  t.ok(pixels.includes(Buffer.from('0000ff'.repeat(3), 'hex')), 'the heading is blue on the page');
});

t.test('notes stay out of pages, even if they are pinned open or set to be printed', async (t) => {
  const head = `<office:automatic-styles><style:page-layout style:name="page">
<style:page-layout-properties fo:page-width="21cm" fo:page-height="29.7cm" style:print="annotations objects drawings"/></style:page-layout></office:automatic-styles>
<office:master-styles><style:master-page style:name="Default" style:page-layout-name="page"/></office:master-styles>`;
  const noted = (
    display,
  ) => `<table:table-cell office:value-type="string"><office:annotation office:display="${display}">
<text:p>Private</text:p></office:annotation><text:p>Shelf</text:p></table:table-cell>`;
  const sheet = sheetXml('One', [[noted(true), noted(false)]], { attributes: 'table:protected="true"' });
  for (const source of ['xlsx', 'xls']) {
    const input = await save(source, sheet, { head });
    for (const target of ['pdf', 'html']) {
      const { path, codes } = await examine(input, source, target);
      t.same(
        [insidesOf(path).includes('Private'), /Shelf/.test(textOf(path)), codes],
        [false, true, []],
        `${source} to ${target}`,
      );
    }
  }
});

t.test('a csv warns of the other sheets that show something, unless one was chosen', async (t) => {
  const head = `<office:automatic-styles><style:style style:name="hidden" style:family="table">
<style:table-properties table:display="false"/></style:style></office:automatic-styles>`;
  const quiet =
    sheetXml('Blank', []) +
    sheetXml('One', [['1']]) +
    sheetXml('Hidden', [['2']], { attributes: 'table:style-name="hidden"' });
  t.match(await csvOf(save('xlsx', quiet, { head }), 'xlsx'), { lines: ['1'], codes: { length: 0 } });
  const input = await save('xls', quiet + sheetXml('More', [['3']]), { head });
  t.match((await csvOf(input, 'xls')).warnings, [
    { code: 'content_omitted', message: /"One", and not "More"\. .*sheet/ },
  ]);
  t.same((await examine(input, 'xls', 'csv', { options: { sheet: 'One' } })).codes, []);
  const sheets = ['Blank', 'One', 'Hidden', 'More'];
  t.match(await examine(input, 'xls', 'xlsx'), { codes: { length: 0 }, input: { sheets }, output: { sheets } });
});

t.test('objects that an output lacks are warned of', async (t) => {
  const codesOf = async (input, source, target) => (await examine(await input, source, target)).codes;
  const box = 'svg:width="2cm" svg:height="1cm" svg:x="3cm" svg:y="0cm"';
  const holding = (shape) =>
    odfOf('spreadsheet', sheetXml('One', [['Cell']], { columns: `<table:shapes>${shape}</table:shapes>` }));
  const embedded = `<draw:image><office:binary-data>${(await picture()).toString('base64')}</office:binary-data></draw:image>`;
  for (const target of ['pdf', 'html']) {
    t.same(await codesOf(holding(`<draw:frame ${box}>${embedded}</draw:frame>`), 'ods', target), []);
    const linked = holding(`<draw:frame ${box}><draw:image xlink:href="../logo.png"/></draw:frame>`);
    const { codes, path } = await examine(await linked, 'ods', target);
    t.same(codes, ['links_not_fetched'], target);
    t.notMatch(insidesOf(path), home);
  }
  const shape = `<draw:rect ${box}><text:p>Boxed</text:p></draw:rect>`;
  t.same(await codesOf(holding(shape), 'ods', 'pdf'), []);
  t.same(await codesOf(holding(shape), 'ods', 'html'), ['content_omitted']);
  const charted = xlsxOf(['><v>1</v>'], { parts: { 'xl/charts/chartEx1.xml': '<chartSpace/>' } });
  t.same(await codesOf(charted, 'xlsx', 'pdf'), ['content_omitted']);
  t.same(await codesOf(charted, 'xlsx', 'csv'), []);
});

t.test('a pivot table shows the cells that were stored for it', async (t) => {
  const stored = ['Fruit', 'pear', '', 'Row Labels', 'pear', 'Grand Total'];
  const parts = {
    'xl/workbook.xml': `<workbook ${MAIN}><sheets><sheet name="May" sheetId="1" r:id="worksheet"/></sheets>
<pivotCaches><pivotCache cacheId="1" r:id="pivotCacheDefinition"/></pivotCaches></workbook>`,
    'xl/_rels/workbook.xml.rels': links(
      ['worksheet', 'worksheets/sheet1.xml'],
      ['pivotCacheDefinition', 'pivotCache/1.xml'],
    ),
    'xl/worksheets/_rels/sheet1.xml.rels': links(['pivotTable', '../pivotTables/1.xml']),
    'xl/pivotCache/1.xml': `<pivotCacheDefinition ${MAIN}><cacheSource type="worksheet"><worksheetSource ref="A1:A2" sheet="May"/></cacheSource>
<cacheFields><cacheField name="Fruit"><sharedItems><s v="pear"/></sharedItems></cacheField></cacheFields></pivotCacheDefinition>`,
    'xl/pivotTables/1.xml': `<pivotTableDefinition ${MAIN} name="Fruit" cacheId="1"><location ref="A4:A6" firstHeaderRow="1" firstDataRow="1" firstDataCol="1"/>
<pivotFields><pivotField axis="axisRow"><items><item x="0"/></items></pivotField></pivotFields><rowFields><field x="0"/></rowFields></pivotTableDefinition>`,
  };
  const input = await xlsxOf(
    stored.map((text) => `t="str"><v>${text}</v>`),
    { parts },
  );
  t.same((await csvOf(input, 'xlsx')).lines, stored);
  t.match(insidesOf(await convert(input, 'xlsx', 'ods')), 'data-pilot-table', 'a workbook keeps the table itself');
});

const PIVOTED = `${sheetXml('One', [['Fruit'], ['pear'], [''], ['Fruit'], ['pear'], ['Total Result']])}
<table:data-pilot-tables><table:data-pilot-table table:name="Pivot" table:target-range-address="One.A4:One.B6" table:show-filter-button="false">
<table:source-cell-range table:cell-range-address="One.A1:One.A2"/>
<table:data-pilot-field table:source-field-name="Fruit" table:orientation="row"/>
<table:data-pilot-field table:source-field-name="Fruit" table:orientation="data" table:function="count"/></table:data-pilot-table></table:data-pilot-tables>`;

t.test('a pivot table of an xls keeps its stored labels', async (t) => {
  const stored = (await save('xls', PIVOTED)).toString('latin1');
  const input = Buffer.from(stored.replace('Total Result', 'Gesamtbetrag'), 'latin1');
  const { lines, codes } = await csvOf(input, 'xls');
  t.match(lines.at(-1), 'Gesamtbetrag');
  t.same(codes, []);
});

t.test('an encrypted workbook is warned of only where it comes out differently', async (t) => {
  const codesOf = async (source, body, target) => {
    const input = await save(source, body, { password: 'secret' });
    return (await examine(input, source, target, { options: { input_password: 'secret' } })).codes;
  };
  const plain = sheetXml('One', [['Fruit'], ['pear'], [formula('1+1')]]);
  const table = `${plain}<table:database-ranges><table:database-range table:name="Stock" table:target-range-address="One.A1:One.A2"/></table:database-ranges>`;
  t.same(await codesOf('xlsx', plain, 'pdf'), []);
  t.same(await codesOf('xlsx', table, 'pdf'), ['appearance_changed']);
  t.same(await codesOf('xlsx', table, 'csv'), []);
  t.same(await codesOf('xlsx', PIVOTED, 'csv'), ['appearance_changed']);
  const locked = await save('xls', PIVOTED, { password: 'secret' });
  const { path, codes } = await examine(locked, 'xls', 'csv', { options: { input_password: 'secret' } });
  const open = await convert(await save('xls', PIVOTED), 'xls', 'csv');
  // Some builds of LibreOffice read a locked xls's pivot table and build it anew, and others leave its cells.
  const isAsStored = (await readFile(path)).equals(await readFile(open));
  t.ok(isAsStored || codes.includes('appearance_changed'), 'a locked xls keeps its stored cells, or says otherwise');
  t.same(await codesOf('ods', PIVOTED, 'csv'), []);
});

t.test('a workbook that stores only zeros and blanks is calculated, though it does not ask', async (t) => {
  const cells = ['><v>3</v>', '><f>A1*2</f><v>0</v>', 't="str"><f>"x"&amp;A2</f><v></v>', '><f>A1-3</f><v>0</v>'];
  for (const calculation of ['', 'fullCalcOnLoad="0"']) {
    const { lines, codes } = await csvOf(xlsxOf(cells, { calculation }), 'xlsx');
    t.same([lines, codes], [['3', '6', 'x6', '0'], []]);
  }
  t.match(textOf(await convert(await xlsxOf(cells), 'xlsx', 'ods')), '3 6 x6 0');
  const { lines } = await csvOf(xlsxOf([...cells.slice(0, 2), '><f>A1</f><v>3</v>']), 'xlsx');
  t.same(lines, ['3', '0', '3'], 'among other results, a zero is one too');
});

t.test('a dynamic array that was never calculated spills into the empty cells below', async (t) => {
  const parts = {
    'xl/metadata.xml': `<metadata ${MAIN}><metadataTypes><metadataType name="XLDAPR"/></metadataTypes></metadata>`,
  };
  const cells = ['><v>2</v>', '><v>1</v>', 'cm="1"><f t="array" ref="A3">_xlfn._xlws.SORT(A1:A2)</f><v>0</v>'];
  t.same((await csvOf(xlsxOf(cells, { parts }), 'xlsx')).lines, ['2', '1', '1', '2']);
  t.same((await csvOf(xlsxOf([...cells, '><v>9</v>'], { parts }), 'xlsx')).lines, ['2', '1', '1', '9']);
});

t.test("a template's XML Spreadsheet may have padded numbers, empty ones, and zeros for results", async (t) => {
  const cell = (rest, more = '') => `<Cell ${more}><Data ss:Type="Number"${rest}</Cell>`;
  const space = '"urn:schemas-microsoft-com:office:spreadsheet"';
  const xml = `<?xml version="1.0"?><Workbook xmlns=${space} xmlns:ss=${space}><Worksheet ss:Name="A"><Table><Row>
${cell('>\n 4 </Data>')}${cell('></Data>')}${cell('/>')}${cell('>0</Data>', 'ss:Formula="=RC[-3]*2"')}</Row></Table></Worksheet></Workbook>`;
  t.same((await csvOf(Buffer.from(xml), 'xls')).lines, ['4,,,8']);
});

t.test("a table's total is calculated though its formula does not name the table", async (t) => {
  const input = xlsxOf(['t="str"><v>Price</v>', '><v>2</v>', '><v>3</v>', '><f>SUBTOTAL(109,[Price])</f><v>0</v>'], {
    afterCells: '<tableParts><tablePart r:id="table"/></tableParts>',
    parts: {
      'xl/worksheets/_rels/sheet1.xml.rels': links(['table', '../tables/table1.xml']),
      'xl/tables/table1.xml': `<table ${MAIN} id="1" name="Bücher" displayName="Bücher" ref="A1:A4" totalsRowCount="1">
<tableColumns><tableColumn id="1" name="Price"/></tableColumns></table>`,
    },
  });
  const { lines, codes } = await csvOf(input, 'xlsx');
  t.same([lines, codes], [['Price', '2', '3', '5'], []]);
});
