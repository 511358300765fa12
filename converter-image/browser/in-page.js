/**
 * These run inside the page, each on its own, so none can call another. They are JavaScript so that a browser's
 * globals stay out of the other sources. `in-page.d.ts` describes them, and `in-page.tsconfig.json` checks them.
 */

/** @param {string} notice */
export function stayOnPage(notice) {
  navigation.addEventListener('navigate', (event) => {
    if (window !== window.top || event.destination.sameDocument) return;
    event.preventDefault();
    console.info(`${notice}: ${event.destination.url}`);
  });
}

export function showFinalState() {
  for (const animation of document.getAnimations()) {
    if (animation.playbackRate !== 0 && animation.effect?.getComputedTiming().endTime !== Infinity) animation.finish();
  }
  // A page as a whole is hidden only until a script has run.
  for (const root of [document.documentElement, document.body]) {
    const { display, visibility, opacity, overflowX, overflowY } = getComputedStyle(root);
    if (display === 'none') root.style.setProperty('display', 'block', 'important');
    if (visibility !== 'visible') root.style.setProperty('visibility', 'visible', 'important');
    if (opacity === '0') root.style.setProperty('opacity', '1', 'important');
    // One that is fitted to the window would end after its first screen.
    if (overflowY !== 'visible')
      root.style.setProperty('overflow', overflowX === 'hidden' ? 'clip visible' : 'visible', 'important');
  }
  for (const image of document.images) image.loading = 'eager';
}

export function fitForPaper() {
  // Paper can neither be clicked nor scrolled.
  for (const details of document.querySelectorAll('details:not(nav *, header *)')) {
    details.removeAttribute('name');
    details.setAttribute('open', '');
  }
  // A change between two measurements would have the page laid out again, so all of them wait for the end.
  /** @type {(() => void)[]} */
  const changes = [];
  /** @param {HTMLElement} element @param {string} css */
  const restyle = (element, css) =>
    changes.push(() => (element.style.cssText += `;${css.replaceAll(';', ' !important;')}`));

  /** @param {HTMLElement} element @param {CSSStyleDeclaration} style */
  function hideUnseen(element, style) {
    const { width, height } = element.getBoundingClientRect();
    const isCutAway = Math.min(width, height) <= 1 && /hidden|clip/.test(style.overflow) && /block/.test(style.display);
    if (isCutAway || style.opacity === '0') restyle(element, 'visibility: hidden;');
    if (parseFloat(style.fontSize) > 1) return;
    for (const node of element.childNodes) {
      if (node instanceof Text) changes.push(() => (node.data = node.data.replaceAll(/\S/g, '\xa0')));
    }
  }

  /** @param {HTMLElement} element @param {CSSStyleDeclaration} style */
  function unscroll(element, style) {
    const isTooWide = element.scrollWidth > element.clientWidth + 1;
    const isTooTall = element.scrollHeight > element.clientHeight + 1;
    if (element.localName === 'pre' && isTooWide) restyle(element, 'white-space: pre-wrap; overflow-wrap: anywhere;');
    const scrolls =
      (isTooWide && /auto|scroll/.test(style.overflowX)) || (isTooTall && /auto|scroll/.test(style.overflowY));
    if (!scrolls) return;
    const boxes = [];
    for (let box = element; box !== document.body; box = box.parentElement ?? document.body) boxes.push(box);
    // What is folded away stays so.
    if (boxes.some((box) => box.clientHeight <= 1 && getComputedStyle(box).overflow !== 'visible')) return;
    restyle(element, 'height: auto; max-height: none; field-sizing: content;');
    for (const box of boxes) restyle(box, 'overflow: visible;');
  }

  for (const element of document.querySelectorAll('body *')) {
    if (!(element instanceof HTMLElement) || !element.checkVisibility()) continue;
    const style = getComputedStyle(element);
    // Text that nobody can see would still be found in the PDF.
    hideUnseen(element, style);
    if (element.checkVisibility({ opacityProperty: true, visibilityProperty: true })) unscroll(element, style);
  }
  for (const change of changes) change();
}

export function dropRelativeLinks() {
  if (new URL(document.baseURI).origin !== location.origin) return;
  // Against this base they are no addresses, and links within the page still work.
  document.head?.prepend(Object.assign(document.createElement('base'), { href: 'about:blank' }));
}

export async function survey() {
  // A picture that waited for scrolling has only just been asked for.
  await Promise.allSettled([...document.images].filter((image) => !image.complete).map((image) => image.decode()));
  await document.fonts.ready;
  /** @param {Element} element */
  const isShown = (element) => element.checkVisibility() && element.clientWidth > 1 && element.clientHeight > 1;
  /** @param {string} name */
  const meta = (name) => document.querySelector(`meta[name="${name}" i]`)?.getAttribute('content') ?? undefined;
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

/** @param {string} css */
export function addStyle(css) {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  document.adoptedStyleSheets.push(sheet);
}

/** @param {number} milliseconds */
export function untilQuiet(milliseconds) {
  return new Promise((resolve) => {
    let timer = setTimeout(resolve, milliseconds);
    new MutationObserver(() => {
      clearTimeout(timer);
      timer = setTimeout(resolve, milliseconds);
    }).observe(document, { subtree: true, childList: true, characterData: true });
  });
}

export function measureWidth() {
  return (document.scrollingElement ?? document.documentElement).scrollWidth;
}
