/** These hold only the rows that are in view, so a taller one would show a blank. */
const VIRTUAL = '[role=grid], [role=listbox], [data-virtual]';
const MOST_ADDED_PIXELS = 6000;

const hiddenHeight = ({ scrollHeight, clientHeight }: Element): number => scrollHeight - clientHeight;

/** Makes an element so tall that nothing in it is scrolled out of sight, for as long as `look` takes. No frame is painted meanwhile. */
export function whileUnrolled<Result>(element: HTMLElement, look: () => Result): Result {
  const scrollers = [...element.querySelectorAll<HTMLElement>('*')].filter(
    (each) => hiddenHeight(each) > 0 && /auto|scroll/.test(getComputedStyle(each).overflowY),
  );
  const before = [element, ...scrollers].map((each) => ({
    each,
    css: each.style.cssText,
    top: each.scrollTop,
  }));
  const hidden = scrollers.filter((each) => !each.matches(VIRTUAL)).map(hiddenHeight);
  const height = element.offsetHeight + Math.min(MOST_ADDED_PIXELS, Math.max(0, ...hidden));
  for (const each of scrollers)
    each.style.maxHeight = each.matches(VIRTUAL) ? `${each.offsetHeight}px` : 'none';
  element.style.minHeight = `${height}px`;
  try {
    return look();
  } finally {
    for (const { each, css } of before) each.style.cssText = css;
    for (const { each, top } of before) each.scrollTop = top;
  }
}
