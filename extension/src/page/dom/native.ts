// A form's controls shadow its own members (`<input name="firstChild">`), in the isolated world too.
// These go to the prototypes, so they are safe on any node.

function getter<Owner extends object, Key extends keyof Owner>(
  prototype: Owner,
  key: Key,
): (owner: Owner) => Owner[Key] {
  const get = Object.getOwnPropertyDescriptor(prototype, key)?.get;
  if (!get) throw new Error(`This browser has no ${String(key)}.`);
  return Function.prototype.call.bind(get);
}

export const nodeType = getter(Node.prototype, 'nodeType');
export const firstChild = getter(Node.prototype, 'firstChild');
export const lastChild = getter(Node.prototype, 'lastChild');
export const firstElementChild = getter(Element.prototype, 'firstElementChild');
export const nextSibling = getter(Node.prototype, 'nextSibling');
export const parentNode = getter(Node.prototype, 'parentNode');
export const isConnected = getter(Node.prototype, 'isConnected');
export const textContent = getter(Node.prototype, 'textContent');
export const baseUri = getter(Node.prototype, 'baseURI');
export const tagOf = getter(Element.prototype, 'localName');
export const openShadowRoot = getter(Element.prototype, 'shadowRoot');
export const clientWidth = getter(Element.prototype, 'clientWidth');
export const clientHeight = getter(Element.prototype, 'clientHeight');
export const scrollWidth = getter(Element.prototype, 'scrollWidth');
export const scrollHeight = getter(Element.prototype, 'scrollHeight');
export const scrollLeft = getter(Element.prototype, 'scrollLeft');
export const scrollTop = getter(Element.prototype, 'scrollTop');
export const innerText = getter(HTMLElement.prototype, 'innerText');
export const isContentEditable = getter(HTMLElement.prototype, 'isContentEditable');

const elementMethods = Element.prototype;

export const attribute = (element: Element, name: string): string | null =>
  elementMethods.getAttribute.call(element, name);
export const attributeNames = (element: Element): string[] => elementMethods.getAttributeNames.call(element);
export const hasAttribute = (element: Element, name: string): boolean =>
  elementMethods.hasAttribute.call(element, name);
export const matches = (element: Element, selector: string): boolean => elementMethods.matches.call(element, selector);
export const rectOf = (element: Element): DOMRect => elementMethods.getBoundingClientRect.call(element);
export const animationsOf = (element: Element): Animation[] => elementMethods.getAnimations.call(element);
export const checkVisibility = (element: Element, options?: CheckVisibilityOptions): boolean =>
  elementMethods.checkVisibility.call(element, options);
export const rootOf = (node: Node): Node => Node.prototype.getRootNode.call(node);

let styled: { element: Element; style: CSSStyleDeclaration } | undefined;

/** A computed style is live, so those who ask in turn about one element can share it. */
export function styleOf(element: Element): CSSStyleDeclaration {
  if (styled?.element !== element) styled = { element, style: getComputedStyle(element) };
  return styled.style;
}

const COMMON_ATTRIBUTES = new Set(['alt', 'class', 'for', 'href', 'id', 'name', 'src', 'style', 'type', 'value']);
const isCommon = (name: string): boolean => COMMON_ATTRIBUTES.has(name);

/** Like `matches`, for a long selector of which each part needs a less common attribute. Most elements have none. */
export const matchesRare = (element: Element, selector: string): boolean =>
  !attributeNames(element).every(isCommon) && matches(element, selector);

export const isElement = (node: Node): node is Element => nodeType(node) === Node.ELEMENT_NODE;
export const isText = (node: Node): node is Text => nodeType(node) === Node.TEXT_NODE;

/** A member of the document, whatever `<img name="body">` says. */
export function fromDocument<Key extends keyof Document>(key: Key): Document[Key] {
  return Reflect.get(Document.prototype, key, document);
}

export type Scope = Document | DocumentFragment | Element;

/** Stays within one tree. */
export function queryAll(scope: Scope, selector: string): NodeListOf<Element> {
  if (scope instanceof DocumentFragment) return scope.querySelectorAll(selector);
  const prototype: ParentNode = scope instanceof Document ? Document.prototype : elementMethods;
  return prototype.querySelectorAll.call(scope, selector);
}

/** The elements that an attribute such as `aria-labelledby` names. */
export function referencedBy(element: Element, name: string): Element[] {
  const ids = attribute(element, name);
  if (!ids) return [];
  const root = rootOf(element);
  const lookUp = (id: string): Element | null =>
    root instanceof ShadowRoot ? root.getElementById(id) : Document.prototype.getElementById.call(document, id);
  return ids.split(/\s+/, 50).flatMap((id) => lookUp(id) ?? []);
}

/** Leaves out shadow trees. Chrome keeps the count until the document changes. */
export function countElements(tag = '*'): number {
  return Document.prototype.getElementsByTagName.call(document, tag).length;
}
