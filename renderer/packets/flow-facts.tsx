import { Copy, PackageX } from 'lucide-react';
import type { ReactElement } from 'react';
import type { FlowDetail, FlowEnd } from '@shared/api/packets';
import { formatTime } from '@shared/base/time';
import { formatBytes, formatCount, formatDuration, plural } from '@shared/base/units';
import type { StateName } from '@shared/network/protocols';
import { useTimeZone } from '../stores/case';
import { copyText } from '../stores/toasts';
import { AnnotationEditor } from '../widgets/annotation-editor';
import { HostLink } from '../widgets/host-link';
import { Facts } from '../widgets/panel';
import { Empty } from '../widgets/states';
import { flowTarget } from './flow-target';
import styles from './packets.module.css';

const STATES: Record<string, string> = {
  S0: 'no answer',
  S1: 'established, and not closed',
  SF: 'answered, and ended normally',
  REJ: 'refused',
  S2: 'closed by the originator only',
  S3: 'closed by the responder only',
  RSTO: 'reset by the originator',
  RSTR: 'reset by the responder',
  RSTOS0: 'no answer, then reset by the originator',
  RSTRH: 'reset by the responder, with no opening seen',
  SH: 'closed by the originator, with no answer seen',
  SHR: 'only the responder was seen',
  OTH: 'no opening or close seen',
} satisfies Record<StateName, string>;

/** Leaves out what the input does not say. */
export function volumeWords(packets: number, bytes: number): string[] {
  return [
    ...(Number.isNaN(packets) ? [] : [plural(packets, 'packet')]),
    ...(Number.isNaN(bytes) ? [] : [formatBytes(bytes)]),
  ];
}

function endFact({ address, port, packets, bytes }: FlowEnd): ReactElement | null {
  if (!address) return null;
  const sent = volumeWords(packets, bytes).join(', ');
  return (
    <>
      <HostLink address={address} />
      {port !== null && ` port ${port}`}
      {sent && <span className="faint"> · sent {sent}</span>}
    </>
  );
}

export function FlowFacts({ detail }: { detail: FlowDetail }): ReactElement {
  const zone = useTimeZone();
  const { ends, start, duration, state, communityId, evidence } = detail;
  const timed = !Number.isNaN(start);
  return (
    <div className={styles.facts}>
      <div className="scroll padded">
        <Facts
          items={{
            Originator: endFact(ends[0]),
            Responder: endFact(ends[1]),
            Start: timed && `${formatTime(start, zone, 'precise')} ${zone}`,
            Duration: timed && !Number.isNaN(duration) && formatDuration(duration),
            State: state && (detail.proto.startsWith('icmp') ? state : `${state}: ${STATES[state]}`),
            Service: detail.service,
            Name: detail.name,
            ...detail.more,
            Source: `${detail.file}, ${evidence === 'bytes' ? 'from frame' : 'row'} ${formatCount(detail.record)}`,
            'Community ID': communityId && (
              <button
                type="button"
                className="row mono"
                aria-label={`Copy the Community ID ${communityId}`}
                onClick={() => void copyText(communityId, 'the Community ID')}
              >
                {communityId}
                <Copy size={12} aria-hidden />
              </button>
            ),
          }}
        />
      </div>
      <div className="stack scroll padded">
        <AnnotationEditor target={flowTarget(detail)} />
        {evidence !== 'bytes' && (
          <Empty
            icon={PackageX}
            title={evidence === 'rows' ? 'No bytes in this input' : 'No packets in this input'}
          >
            {ends[0].address
              ? 'To see them, find this flow in a capture of the same time by its Wireshark filter or Community ID.'
              : 'This record is a row of a table.'}
          </Empty>
        )}
      </div>
    </div>
  );
}
