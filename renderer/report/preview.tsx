import { useRef, type ReactElement } from 'react';

export function Preview({ html }: { html: string }): ReactElement {
  const scrolled = useRef(0);
  function onLoad({ currentTarget: { contentWindow: page } }: { currentTarget: HTMLIFrameElement }): void {
    page?.scrollTo(0, scrolled.current);
    page?.addEventListener('scroll', () => (scrolled.current = page.scrollY));
    // In a frame like this one, a link within the report would resolve against the window's own address.
    page?.addEventListener('click', (event) => {
      event.preventDefault();
      page.document
        .getElementById((event.target as Element).closest('a')?.hash.slice(1) ?? '')
        ?.scrollIntoView();
    });
  }
  return (
    <iframe
      title="Report preview"
      sandbox="allow-same-origin"
      srcDoc={html}
      onLoad={onLoad}
      className="grow"
      style={{ border: 0, background: '#fff', colorScheme: 'light' }}
    />
  );
}
