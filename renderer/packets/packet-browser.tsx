import { ArrowLeft, ArrowRight, ChevronLeft, ChevronRight } from 'lucide-react';
import { useState, type ReactElement } from 'react';
import { PACKETS_PER_PAGE, type FlowDetail, type PacketPage, type PacketRow } from '@shared/api/packets';
import { formatCount } from '@shared/base/units';
import { api } from '../engine/connection';
import { useEngine } from '../stores/use-engine';
import { IconButton } from '../widgets/button';
import { Loaded } from '../widgets/states';
import { ExportRows, Table, type TableColumn } from '../widgets/table';
import { PacketBytes } from './packet-bytes';
import styles from './packets.module.css';

function Direction({ fromResponder }: PacketRow): ReactElement {
  const Arrow = fromResponder ? ArrowLeft : ArrowRight;
  const sender = fromResponder ? 'responder' : 'originator';
  return <Arrow size={13} className={styles[sender]} role="img" aria-label={`From the ${sender}`} />;
}

function columnsFrom(start: number): TableColumn<PacketRow>[] {
  const elapsed = ({ time }: PacketRow): number => Number((time - (start || time)).toFixed(6));
  return [
    { title: 'Frame', width: 80, numeric: true, value: ({ frame }) => frame, cell: ({ frame }) => frame },
    { title: 'Seconds', width: 70, numeric: true, value: elapsed, cell: (row) => elapsed(row).toFixed(3) },
    { title: 'Bytes', width: 56, numeric: true, value: ({ bytes }) => bytes },
    {
      title: 'Content',
      value: ({ fromResponder, summary }) => `${fromResponder ? '←' : '→'} ${summary}`,
      cell: (row) => (
        <span className="row" style={{ gap: 6 }} title={row.summary}>
          <Direction {...row} />
          <span className="ellipsis">{row.summary}</span>
        </span>
      ),
    },
  ];
}

function Pager({
  page: { from, total, rows },
  turnTo,
}: {
  page: PacketPage;
  turnTo: (from: number) => void;
}): ReactElement {
  if (total <= PACKETS_PER_PAGE) return <span className="grow">Frames are numbered as in Wireshark.</span>;
  const next = from + PACKETS_PER_PAGE;
  return (
    <>
      <span className="grow">
        Packets {formatCount(from + 1)} to {formatCount(from + rows.length)} of {formatCount(total)}
      </span>
      <IconButton
        icon={ChevronLeft}
        label="Earlier packets"
        disabled={from === 0}
        onClick={() => turnTo(from - PACKETS_PER_PAGE)}
      />
      <IconButton
        icon={ChevronRight}
        label="Later packets"
        disabled={next >= total}
        onClick={() => turnTo(next)}
      />
    </>
  );
}

/** A flow's packets, and beside them the headers and bytes of the chosen one. */
export function PacketBrowser({ detail: { flow, start, evidence } }: { detail: FlowDetail }): ReactElement {
  const [from, setFrom] = useState(0);
  const [chosen, setChosen] = useState<number>();
  const query = useEngine(() => api.packetPage(flow, from), [flow, from]);
  const columns = columnsFrom(start);
  return (
    <Loaded query={query}>
      {(page) => {
        const current = page.rows.find(({ packet }) => packet === chosen) ?? page.rows.at(0);
        return (
          <div className={styles.browser} data-reveals-payload>
            <div className={styles.list}>
              <Table
                label="Packets"
                columns={columns}
                rows={page.rows}
                rowHeight={24}
                isPart={page.rows.length < page.total}
                isSelected={(row) => row === current}
                onSelect={({ packet }) => setChosen(packet)}
              />
              <footer className={styles.footer}>
                <Pager page={page} turnTo={setFrom} />
                <ExportRows
                  label={page.rows.length < page.total ? 'this page of packets' : 'packets'}
                  columns={columns}
                  rows={page.rows}
                />
              </footer>
            </div>
            {evidence === 'bytes' && current && <PacketBytes packet={current.packet} />}
          </div>
        );
      }}
    </Loaded>
  );
}
