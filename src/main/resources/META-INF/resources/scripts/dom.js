/** Makes an element. Strings become text, never markup; a child that is null or false is left out. */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith('on')) element.addEventListener(name.slice(2), value);
    else if (value != null && value !== false) element.setAttribute(name, value === true ? '' : value);
  }
  element.append(...children.flat().filter((child) => child != null && child !== false));
  return element;
}

export const byId = (id) => document.getElementById(id);

export const emptyState = (message) => el('div', { class: 'empty' }, el('p', {}, message));

/** Without a colour it is grey. */
export function dot(colour) {
  const element = el('span', { class: 'dot' });
  if (colour) element.style.setProperty('--tone', colour);
  return element;
}

/** Replaces part of the page without costing a keyboard user their place, or anyone their scrolling. */
export function keepingPlace(region, replace) {
  const focused = region.contains(document.activeElement) ? document.activeElement.id : '';
  const scrolled = region.querySelector('.scroll')?.scrollLeft;
  replace();
  byId(region.id).querySelector('.scroll')?.scrollTo({ left: scrolled });
  if (focused) byId(focused)?.focus({ preventScroll: true });
}

/** Puts choices in the address, so that a reload or a shared link shows the same. An empty value is removed. */
export function remember(choices) {
  const address = new URL(location);
  for (const [name, value] of Object.entries(choices)) {
    if (value) address.searchParams.set(name, value);
    else address.searchParams.delete(name);
  }
  history.replaceState(null, '', address);
}

export const recall = (name) => new URLSearchParams(location.search).get(name) ?? '';
