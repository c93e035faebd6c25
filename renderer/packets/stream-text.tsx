import {
  Braces,
  ChevronDown,
  ChevronLeft,
  ChevronRight,
  ChevronUp,
  Copy,
  Download,
  MessageSquareOff,
} from 'lucide-react';
import { useMemo, useState, type ReactElement } from 'react';
import type { FlowDetail } from '@shared/api/packets';
import type { StreamChoice, StreamPage } from '@shared/api/streams';
import { formatBytes, formatCount } from '@shared/base/units';
import { api } from '../engine/connection';
import { save } from '../stores/actions';
import { useKept } from '../stores/kept';
import { copyText } from '../stores/toasts';
import { useEngine } from '../stores/use-engine';
import { Button, IconButton } from '../widgets/button';
import { Checkbox, Segmented } from '../widgets/fields';
import { Legend } from '../widgets/panel';
import { Empty, Loaded } from '../widgets/states';
import { CODINGS, runsOf, soughtBytes, type Coding } from './codings';
import { DecodeDialog } from './decode-dialog';
import { endText } from './flow-target';
import styles from './packets.module.css';
import { StreamTurns } from './stream-turns';

const SIDES = { both: 'Both', originator: 'Originator', responder: 'Responder' };

function Pager({
  shown: { page, pages, bytes, isCut },
  turnTo,
}: {
  shown: StreamPage;
  turnTo: (page: number) => void;
}): ReactElement {
  return (
    <>
      <output aria-label="Extent">
        {isCut
          ? `Only the first ${formatBytes(bytes)}; export the packets for all`
          : `${formatBytes(bytes)} in all`}
        {pages > 1 && ` · page ${formatCount(page + 1)} of ${formatCount(pages)}`}
      </output>
      {pages > 1 && (
        <>
          <IconButton
            icon={ChevronLeft}
            label="Previous page"
            disabled={page === 0}
            onClick={() => turnTo(page - 1)}
          />
          <input
            type="range"
            aria-label="Page"
            max={pages - 1}
            value={page}
            onChange={({ target }) => turnTo(target.valueAsNumber)}
          />
          <IconButton
            icon={ChevronRight}
            label="Next page"
            disabled={page === pages - 1}
            onClick={() => turnTo(page + 1)}
          />
        </>
      )}
    </>
  );
}

/** What the two sides said, reassembled. */
export function StreamText({ detail: { flow, ends } }: { detail: FlowDetail }): ReactElement {
  const [side, setSide] = useState<StreamChoice['side']>('both');
  const [unpacks, setUnpacks] = useKept('unpacks HTTP', false);
  const [coding, setCoding] = useKept<Coding>('stream coding', 'ascii');
  const [typed, setTyped] = useState('');
  const [decoding, setDecoding] = useState<string>();
  const choice = useMemo(() => ({ flow, side, unpacks }), [flow, side, unpacks]);
  const sought = useMemo(() => soughtBytes(typed, coding), [typed, coding]);
  const search = useEngine(
    async () => ({ choice, sought, ...(await api.searchStream(choice, sought.bytes, sought.ignoresCase)) }),
    [choice, sought],
  ).data;
  const found = search?.choice === choice ? search : undefined;

  // Each holds only for what it was set for: a new search starts at its first hit, and other sides on their first page.
  const [stepped, setStepped] = useState<{ sought: unknown; hit: number }>();
  const [turned, setTurned] = useState<{ choice: unknown; typed: string; page: number }>();
  const place = stepped?.sought === sought && stepped.hit < (found?.hits.length ?? 0) ? stepped.hit : 0;
  const hit = found?.hits.at(place);
  const page = turned?.choice === choice && turned.typed === typed ? turned.page : (hit?.page ?? 0);
  const query = useEngine(() => api.streamPage(choice, page), [choice, page]);
  const hits = useMemo(() => found?.hits.map(({ at }) => at) ?? [], [found]);

  function step(by: number): void {
    setStepped({ sought, hit: (place + by + hits.length) % hits.length });
    setTurned(undefined);
  }

  function copy({ parts, pages }: StreamPage): void {
    const runs = parts.flatMap(({ bytes, skipped }) => runsOf(bytes, coding, [], 0, skipped));
    void copyText(runs.map(({ text }) => text).join(''), pages > 1 ? 'this page' : 'the stream');
  }

  return (
    <>
      <div className={styles.tools} data-not-in-figure>
        <input
          type="search"
          aria-label="Search the stream"
          placeholder={coding === 'hex' ? 'Search text, or bytes: 4d 5a' : 'Search the whole stream'}
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
          onKeyDown={({ key, shiftKey }) => key === 'Enter' && hit && step(shiftKey ? -1 : 1)}
        />
        <IconButton icon={ChevronUp} label="Previous hit" disabled={!hit} onClick={() => step(-1)} />
        <IconButton icon={ChevronDown} label="Next hit" disabled={!hit} onClick={() => step(1)} />
        <output className="grow soft ellipsis" aria-label="Hits">
          {typed !== '' &&
            !!found?.sought.bytes.length &&
            (hit
              ? `${formatCount(place + 1)} of ${formatCount(hits.length)}${found.hasMore ? '+' : ''}`
              : 'Not found')}
        </output>
        <Checkbox label="Unpack HTTP" checked={unpacks} onChange={setUnpacks} />
        <Segmented label="Show as" value={coding} options={CODINGS} onChange={setCoding} />
        <Segmented label="Side" value={side} options={SIDES} onChange={setSide} />
        <Button
          look="quiet"
          icon={Braces}
          title="Decode the selected text"
          onClick={() => setDecoding(String(getSelection()))}
        >
          Decode…
        </Button>
        <IconButton
          icon={Copy}
          label="Copy the text"
          disabled={!query.data?.bytes}
          onClick={() => query.data && copy(query.data)}
        />
        <IconButton
          icon={Download}
          label="Save these bytes"
          disabled={!query.data?.bytes}
          onClick={() => save(api.exportStream(choice))}
        />
      </div>
      <Loaded query={query}>
        {(shown) =>
          shown.bytes === 0 ? (
            <Empty icon={MessageSquareOff} title="No content">
              {side === 'both' ? 'Neither side sent data' : `The ${side} sent no data`}, or the capture kept
              only headers.
            </Empty>
          ) : (
            <>
              <StreamTurns
                key={shown.page}
                parts={shown.parts}
                {...{ coding, hits }}
                length={found?.sought.bytes.length ?? 0}
                current={hit?.at}
              />
              <footer className={styles.footer} style={{ minHeight: 30 }}>
                <Legend
                  items={{
                    [`From ${endText(ends[0])}`]: 'var(--series-2)',
                    [`From ${endText(ends[1])}`]: 'var(--series-1)',
                  }}
                />
                <span className="grow" />
                <Pager {...{ shown }} turnTo={(next) => setTurned({ choice, typed, page: next })} />
              </footer>
            </>
          )
        }
      </Loaded>
      {decoding !== undefined && <DecodeDialog selected={decoding} onClose={() => setDecoding(undefined)} />}
    </>
  );
}
