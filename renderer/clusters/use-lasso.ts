import { useState, type PointerEvent } from 'react';

export type Loop = [x: number, y: number][];

type Handler = (event: PointerEvent) => void;

/** Follows a drag with Shift held, or any drag while `isArmed`, and hands over the loop in the element's pixels. */
export function useLasso(
  isArmed: boolean,
  onLoop: (loop: Loop) => void,
): { loop?: Loop; handlers: Record<`onPointer${'Down' | 'Move' | 'Up' | 'Cancel'}`, Handler> } {
  const [loop, setLoop] = useState<Loop>();
  const placeOf = ({ currentTarget, clientX, clientY }: PointerEvent): Loop[number] => {
    const { left, top } = currentTarget.getBoundingClientRect();
    return [clientX - left, clientY - top];
  };
  const onPointerDown: Handler = (event) => {
    if (event.button !== 0 || !(isArmed || event.shiftKey)) return;
    // Without the mouse events that would follow, the picture does not pan.
    event.preventDefault();
    event.currentTarget.setPointerCapture(event.pointerId);
    setLoop([placeOf(event)]);
  };
  const onPointerMove: Handler = (event) => {
    const place = placeOf(event);
    if (loop) setLoop((drawn) => drawn && [...drawn, place]);
  };
  const onPointerUp = (): void => {
    setLoop(undefined);
    if (loop && loop.length > 2) onLoop(loop);
  };
  return {
    loop,
    handlers: { onPointerDown, onPointerMove, onPointerUp, onPointerCancel: () => setLoop(undefined) },
  };
}
