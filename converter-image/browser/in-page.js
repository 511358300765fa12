/** These run inside the page, each on its own, so none can call another. `in-page.d.ts` has their types. */

export function stayOnPage(notice) {
  navigation.addEventListener('navigate', (event) => {
    if (window !== window.top || event.destination.sameDocument) return;
    event.preventDefault();
    console.info(`${notice}: ${event.destination.url}`);
  });
}

export function showFinalState() {
  for (const animation of document.getAnimations()) {
    if (animation.effect?.getComputedTiming().endTime !== Infinity) animation.finish();
  }
  // A page as a whole is hidden only until a script has run.
  for (const root of document.querySelectorAll('html, body')) {
    const { display, visibility, opacity } = getComputedStyle(root);
    if (display === 'none') root.style.setProperty('display', 'block', 'important');
    if (visibility !== 'visible') root.style.setProperty('visibility', 'visible', 'important');
    if (opacity === '0') root.style.setProperty('opacity', '1', 'important');
  }
  for (const image of document.images) image.loading = 'eager';
}

export function fitForPaper() {
  const changes = [];
  for (const element of document.querySelectorAll('body *')) {
    if (!(element instanceof HTMLElement)) continue;
    const style = getComputedStyle(element);
    const isTooWide = element.scrollWidth > element.clientWidth + 1;
    const isTooTall = element.scrollHeight > element.clientHeight + 1;
    const box = element.getBoundingClientRect();
    const isSpeck = Math.min(box.width, box.height) <= 1;
    // Text that nobody can see would still be found in the PDF.
    if (style.opacity === '0' || (isSpeck && /hidden|clip/.test(style.overflow) && style.display.includes('block'))) {
      changes.push([element, { visibility: 'hidden' }]);
    } else if (parseFloat(style.fontSize) <= 1) {
      for (const node of element.childNodes) if (node instanceof Text) node.data = node.data.replaceAll(/\S/g, '\xa0');
    } else if (element.localName === 'pre' && isTooWide) {
      changes.push([element, { 'white-space': 'pre-wrap', 'overflow-wrap': 'anywhere' }]);
    }
    // Paper does not scroll.
    if (!isSpeck && /auto|scroll/.test(style.overflow) && (isTooWide || isTooTall)) {
      changes.push([element, { overflow: 'visible', height: 'auto', 'max-height': 'none', 'field-sizing': 'content' }]);
    }
  }
  for (const [element, properties] of changes) {
    for (const [name, value] of Object.entries(properties)) element.style.setProperty(name, value, 'important');
  }
  // A relative link leads nowhere outside its site. Against this base it is no link, and one within the page stays.
  if (new URL(document.baseURI).origin === location.origin) {
    document.head?.prepend(Object.assign(document.createElement('base'), { href: 'about:blank' }));
  }
}

export async function survey() {
  await document.fonts.ready;
  const isShown = (element) => element.checkVisibility() && element.clientWidth > 1 && element.clientHeight > 1;
  const meta = (name) => document.querySelector(`meta[name="${name}" i]`)?.content;
  const { scrollWidth, scrollHeight } = document.scrollingElement ?? document.documentElement;
  return {
    width: scrollWidth,
    height: scrollHeight,
    letters: [...new Set(document.body?.innerText)].join(''),
    hasOwnFonts: [...document.fonts].some(({ status }) => status === 'loaded'),
    hasScripts: [...document.scripts].some(({ type }) => /^(module|.*script|)$/i.test(type)),
    hasMedia: [...document.querySelectorAll('video, audio, embed, object[type="application/pdf"]')].some(isShown),
    properties: {
      Title: document.title,
      Author: meta('author'),
      Subject: meta('description'),
      Keywords: meta('keywords'),
    },
  };
}

export function addStyle(css) {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  document.adoptedStyleSheets.push(sheet);
}

export function untilQuiet(milliseconds) {
  return new Promise((resolve) => {
    let timer = setTimeout(resolve, milliseconds);
    new MutationObserver(() => {
      clearTimeout(timer);
      timer = setTimeout(resolve, milliseconds);
    }).observe(document, { subtree: true, childList: true, characterData: true });
  });
}
