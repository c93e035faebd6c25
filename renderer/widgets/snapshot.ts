import { closingMark, openingMark, REVELATIONS, svgAddress } from '@shared/case/pins';
import { whileUnrolled } from './unrolled';

const SVG = 'http://www.w3.org/2000/svg';
const PAINT = [
  'fill',
  'fill-opacity',
  'stroke',
  'stroke-width',
  'stroke-opacity',
  'stroke-dasharray',
  'stroke-linecap',
  'stroke-linejoin',
  'opacity',
  'stop-color',
  'paint-order',
  'visibility',
  'display',
];
const LETTERING = ['font-family', 'font-size', 'font-weight', 'text-anchor', 'dominant-baseline'];
const SIDES = ['top', 'right', 'bottom', 'left'] as const;
const TRANSPARENT = 'rgba(0, 0, 0, 0)';

function add(parent: Element, name: string, attributes: Record<string, string | number> = {}): SVGElement {
  const element = parent.appendChild(document.createElementNS(SVG, name));
  for (const [key, value] of Object.entries(attributes)) {
    element.setAttribute(key, String(typeof value === 'number' ? Math.round(value * 10) / 10 : value));
  }
  return element;
}

const frameOf = ({ x, y, width, height }: DOMRect): Record<string, number> => ({ x, y, width, height });
const overlaps = (a: DOMRect, b: DOMRect): boolean =>
  a.left <= b.right && a.right >= b.left && a.top <= b.bottom && a.bottom >= b.top;
/** XML has no way to write these. */
const legal = (text: string): string =>
  text.toWellFormed().replace(/[^\t\n\r -\ufffd\u{10000}-\u{10ffff}]/gu, '\ufffd');

/** Style sheets and design tokens do not travel with the drawing, so their effect is written into it. */
function copyDrawing(source: SVGSVGElement, into: Element): void {
  const copy = source.cloneNode(true) as SVGSVGElement;
  const copies = [copy, ...copy.querySelectorAll('*')];
  [source, ...source.querySelectorAll('*')].forEach((original, at) => {
    const [style, inherited] = [
      getComputedStyle(original),
      getComputedStyle(original.parentElement as Element),
    ];
    for (const name of ['class', 'style']) copies[at].removeAttribute(name);
    if (original !== source && style.transform !== 'none' && !original.hasAttribute('transform'))
      copies[at].setAttribute('transform', style.transform);
    for (const property of [...PAINT, ...LETTERING]) {
      const value = style.getPropertyValue(property);
      const needed =
        at === 0 || original.hasAttribute(property) || value !== inherited.getPropertyValue(property);
      if (needed) copies[at].setAttribute(property, value);
    }
  });
  copy.querySelectorAll('title').forEach((title) => title.remove());
  for (const node of copies.flatMap((element) => [...element.childNodes]))
    if (node instanceof Text) node.data = legal(node.data);
  for (const [key, value] of Object.entries(frameOf(source.getBoundingClientRect())))
    copy.setAttribute(key, String(value));
  into.append(copy);
}

function fontOf({ fontFamily, fontSize, fontWeight, color }: CSSStyleDeclaration): Record<string, string> {
  return { 'font-family': fontFamily, 'font-size': fontSize, 'font-weight': fontWeight, fill: color };
}

function copyText(node: Text, style: CSSStyleDeclaration, into: Element, visible: DOMRect): void {
  const range = document.createRange();
  const lines: { from: number; to: number; box: DOMRect }[] = [];
  for (const { 0: word, index } of node.data.matchAll(/\S+/g)) {
    range.setStart(node, index);
    range.setEnd(node, index + word.length);
    const [box, line] = [range.getClientRects()[0], lines.at(-1)];
    if (!box) continue;
    if (line && Math.abs(line.box.y - box.y) < 2)
      Object.assign(line, { to: index + word.length }).box.width = box.right - line.box.x;
    else lines.push({ from: index, to: index + word.length, box });
  }
  for (const { from, to, box } of lines.filter((line) => overlaps(line.box, visible))) {
    // The viewer may lack our font; a set length keeps the layout.
    const place = {
      x: box.x,
      y: box.y + 0.79 * box.height,
      textLength: box.width,
      lengthAdjust: 'spacingAndGlyphs',
    };
    const text = node.data.slice(from, to);
    add(into, 'text', { ...fontOf(style), ...place }).textContent = legal(
      style.textTransform === 'uppercase' ? text.toUpperCase() : text,
    );
  }
}

function copyBox(box: DOMRect, style: CSSStyleDeclaration, into: Element): void {
  const rx = Math.min(Number.parseFloat(style.borderTopLeftRadius), box.height / 2);
  if (style.backgroundColor !== TRANSPARENT)
    add(into, 'rect', { ...frameOf(box), rx, fill: style.backgroundColor });
  const colorOf = (side: string): string => style.getPropertyValue(`border-${side}-color`);
  const sides = SIDES.filter(
    (side) => style.getPropertyValue(`border-${side}-width`) !== '0px' && colorOf(side) !== TRANSPARENT,
  );
  if (sides.length === 4)
    return void add(into, 'rect', { ...frameOf(box), rx, fill: 'none', stroke: colorOf('top') });
  for (const side of sides) {
    const d =
      side === 'top' || side === 'bottom'
        ? `M${box.left},${box[side]}H${box.right}`
        : `M${box[side]},${box.top}V${box.bottom}`;
    add(into, 'path', { d, stroke: colorOf(side) });
  }
}

/** A closed list shows its choice without laying it out as text. */
function copyChoice(select: HTMLSelectElement, style: CSSStyleDeclaration, into: Element): void {
  const { x, y, height } = select.getBoundingClientRect();
  add(into, 'text', {
    ...fontOf(style),
    x: x + Number.parseFloat(style.paddingLeft),
    y: y + height / 2,
    'dominant-baseline': 'central',
  }).textContent = legal(select.selectedOptions[0]?.text ?? '');
}

/** Parts that a report may have to withhold are set between comments, which no captured text can forge. */
function copyMarked(element: Element, parent: Element, visible: DOMRect): void {
  const reveals = REVELATIONS.find((what) => element.hasAttribute(`data-reveals-${what}`));
  if (!reveals) return copyElement(element, parent, visible);
  const { x, y, width, height } = element.getBoundingClientRect();
  parent.append(new Comment(openingMark(reveals, [x, y, width, height])));
  copyElement(element, parent, visible);
  parent.append(new Comment(closingMark(reveals)));
}

function copyElement(element: Element, parent: Element, visible: DOMRect): void {
  const [box, style] = [element.getBoundingClientRect(), getComputedStyle(element)];
  if (
    element.matches('[data-not-in-figure], input, textarea') ||
    style.display === 'none' ||
    style.visibility === 'hidden' ||
    style.opacity === '0'
  )
    return;
  if (style.display !== 'contents' && !overlaps(box, visible)) return;
  if (element instanceof SVGSVGElement) return copyDrawing(element, parent);
  copyBox(box, style, parent);
  if (element instanceof HTMLSelectElement) return copyChoice(element, style, parent);
  if (element instanceof HTMLCanvasElement)
    return void add(parent, 'image', { ...frameOf(box), href: element.toDataURL() });
  // An inner svg element clips what it holds.
  const clips = style.overflow !== 'visible';
  const into = clips
    ? add(parent, 'svg', { ...frameOf(box), viewBox: Object.values(frameOf(box)).join(' ') })
    : parent;
  for (const child of element.childNodes) {
    if (child instanceof Element) copyMarked(child, into, clips ? box : visible);
    else if (child instanceof Text) copyText(child, style, into, clips ? box : visible);
  }
}

/** A standalone SVG of what an element holds. Words stay text, so that a report can pseudonymise them. */
export const snapshotSvg = (element: HTMLElement): string => whileUnrolled(element, () => drawingOf(element));

function drawingOf(element: HTMLElement): string {
  const box = element.getBoundingClientRect();
  const root = add(document.createElement('div'), 'svg', {
    width: box.width,
    height: box.height,
    viewBox: Object.values(frameOf(box)).join(' '),
  });
  add(root, 'rect', { ...frameOf(box), fill: getComputedStyle(document.body).backgroundColor });
  copyMarked(element, root, box);
  return new XMLSerializer().serializeToString(root);
}

const PNG_SCALE = 2;

export async function pngOf(svg: string): Promise<Uint8Array> {
  const image = Object.assign(new Image(), { src: svgAddress(svg) });
  await image.decode();
  const canvas = new OffscreenCanvas(PNG_SCALE * image.width, PNG_SCALE * image.height);
  canvas.getContext('2d')?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Uint8Array(await (await canvas.convertToBlob()).arrayBuffer());
}
