import { select, zoom, zoomIdentity, type D3ZoomEvent, type ZoomTransform } from 'd3';
import { useEffect, useMemo, useState, type KeyboardEvent } from 'react';
import { keep, recall } from '../stores/kept';

export interface ZoomOptions {
  /** Under this name the zoom outlasts its view, and a reload. */
  name: string;
  /** Of the element, in pixels. At scale 1 the content fills it, and panning stops at the content's edges. */
  width: number;
  height: number;
  maxScale: number;
  /** Leaves a drag with Shift held to the view, for boxes and brushes. */
  shiftSelects?: boolean;
}

export interface Zoom {
  /** The `ref` of the element that takes the wheel, drags and pinches. */
  attach: (element: Element | null) => void;
  transform: ZoomTransform;
  zoomBy: (factor: number) => void;
  /** Centres a point of the content, given in pixels at scale 1. */
  zoomTo: (x: number, y: number, scale: number) => void;
  reset: () => void;
  /** Arrows pan, + and - zoom, 0 resets. */
  onKeyDown: (event: KeyboardEvent) => void;
}

const PAN_PIXELS = 60;
const GLIDE_MS = 300;

/** It is kept in shares of the size, which may have changed meanwhile. */
function keptZoom(name: string, width: number, height: number): ZoomTransform {
  const [k, x, y] = recall<number[]>(`zoom of ${name}`) ?? [1, 0, 0];
  return zoomIdentity.translate(x * width, y * height).scale(k);
}

export function useZoom({ name, width, height, maxScale, shiftSelects = false }: ZoomOptions): Zoom {
  const [element, attach] = useState<Element | null>(null);
  const [transform, setTransform] = useState(() => keptZoom(name, width, height));
  const behaviour = useMemo(() => {
    const bounds: [[number, number], [number, number]] = [
      [0, 0],
      [width, height],
    ];
    const made = zoom<Element, unknown>().extent(bounds).translateExtent(bounds).scaleExtent([1, maxScale]);
    const usual = made.filter();
    return made
      .filter(function (event: MouseEvent, datum) {
        return (
          !(shiftSelects && event.shiftKey && event.type === 'mousedown') && usual.call(this, event, datum)
        );
      })
      .on('zoom', (event: D3ZoomEvent<Element, unknown>) => setTransform(event.transform))
      .on('end', ({ transform: { k, x, y } }: D3ZoomEvent<Element, unknown>) =>
        keep(`zoom of ${name}`, [k, x / width, y / height]),
      );
  }, [name, width, height, maxScale, shiftSelects]);

  useEffect(() => {
    if (!element) return undefined;
    // Moving by nothing brings the view back within bounds that have changed.
    const target = select(element)
      .call(behaviour)
      .call(behaviour.transform, keptZoom(name, width, height))
      .call(behaviour.translateBy, 0, 0);
    return () => void target.interrupt().on('.zoom', null);
  }, [element, behaviour, name, width, height]);

  const controls = useMemo(() => {
    const glide = (to: ZoomTransform): void => {
      if (!element) return;
      const bounds = behaviour.translateExtent();
      const still = matchMedia('(prefers-reduced-motion: reduce)').matches;
      select(element)
        .transition()
        .duration(still ? 0 : GLIDE_MS)
        .call(behaviour.transform, behaviour.constrain()(to, bounds, bounds));
    };
    const zoomBy = (factor: number): void =>
      void (element && select(element).call(behaviour.scaleBy, factor));
    const zoomTo = (x: number, y: number, scale: number): void =>
      glide(
        zoomIdentity
          .translate(width / 2, height / 2)
          .scale(Math.max(1, Math.min(maxScale, scale)))
          .translate(-x, -y),
      );
    return { zoomBy, zoomTo, reset: () => glide(zoomIdentity) };
  }, [element, behaviour, width, height, maxScale]);

  const onKeyDown = (event: KeyboardEvent): void => {
    const pan = (x: number, y: number) => (): void =>
      void (
        element &&
        select(element).call(
          behaviour.translateBy,
          (x * PAN_PIXELS) / transform.k,
          (y * PAN_PIXELS) / transform.k,
        )
      );
    const actions: Record<string, (() => void) | undefined> = {
      ArrowLeft: pan(1, 0),
      ArrowRight: pan(-1, 0),
      ArrowUp: pan(0, 1),
      ArrowDown: pan(0, -1),
      '+': () => controls.zoomBy(2),
      '=': () => controls.zoomBy(2),
      '-': () => controls.zoomBy(0.5),
      '0': controls.reset,
    };
    const action = actions[event.key];
    if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    action();
  };

  return { attach, transform, onKeyDown, ...controls };
}
