import { Check, PanelRight, ShieldAlert, Undo2 } from 'lucide-react';
import { useState, type ReactElement } from 'react';
import { formatTime } from '@shared/base/time';
import { formatShare } from '@shared/base/units';
import type { Target } from '@shared/case/casework';
import type { NotedMessage, ServiceReport } from '@shared/methods/payloads';
import { api } from '../engine/connection';
import { useTimeZone } from '../stores/case';
import { annotate, useAnnotation } from '../stores/casework';
import { inspectFlow } from '../stores/selection';
import { useEngine } from '../stores/use-engine';
import { Badge } from '../widgets/badge';
import { Button } from '../widgets/button';
import { Segmented } from '../widgets/fields';
import { HexDump } from '../widgets/hex-dump';
import { HostLink } from '../widgets/host-link';
import { Panel } from '../widgets/panel';
import { Loaded } from '../widgets/states';
import { ByteText } from './byte-text';
import { setCleared, usePayloadParameters } from './parameters';
import styles from './payloads.module.css';

function answerWords(status: number): string {
  if (status >= 500) return `The server failed with ${status}`;
  return status >= 400
    ? `The server refused it with ${status}`
    : `Answered ${status}, as a successful exploit would be too`;
}

/** What second sources say of a message. */
function Corroboration({ message, http }: { message: NotedMessage; http: boolean }): ReactElement {
  const { status, signatures, sites, seenAsAbnormal, votes, state } = message;
  return (
    <div className="row wrap" style={{ gap: 4 }} role="group" aria-label="Corroboration">
      {state === 'cleared' && <Badge tone="good">Cleared by you</Badge>}
      {state === 'learned' && <Badge tone="good">Normal since you cleared its like</Badge>}
      {http && (
        <Badge tone={status >= 500 ? 'high' : undefined}>
          {status > 0 ? answerWords(status) : 'No answer seen'}
        </Badge>
      )}
      {signatures.map((signature) => (
        <Badge key={signature} tone="high">
          Another sensor: {signature}
        </Badge>
      ))}
      {sites.map((site) => (
        <Badge key={site} tone="medium">
          Abnormal at {site}
        </Badge>
      ))}
      {seenAsAbnormal && <Badge tone="medium">Thrown out of the baseline too</Badge>}
      {votes !== null && <Badge>{formatShare(votes)} voted against</Badge>}
    </div>
  );
}

function VerdictButtons({ message, target }: { message: NotedMessage; target: Target }): ReactElement {
  const { cleared } = usePayloadParameters();
  const isAttack = useAnnotation(target)?.verdict === 'attack';
  const isCleared = cleared.includes(message.digest);
  return (
    <div className={styles.verdict} role="group" aria-label="Verdict" data-not-in-figure>
      <Button
        icon={ShieldAlert}
        aria-pressed={isAttack}
        disabled={isCleared}
        onClick={() => annotate(target, { verdict: isAttack ? undefined : 'attack' })}
      >
        Attack
      </Button>
      <Button
        icon={isCleared ? Undo2 : Check}
        disabled={!isCleared && (isAttack || message.state !== 'alert')}
        onClick={() => setCleared(message.digest, !isCleared, target.title)}
      >
        {isCleared ? 'Make it an alert again' : 'Benign: learn as normal'}
      </Button>
      <span className="grow" />
      <Button look="quiet" icon={PanelRight} onClick={() => inspectFlow(message.flow)}>
        Packets
      </Button>
    </div>
  );
}

export function MessageDetail({
  service,
  message,
}: {
  service: ServiceReport;
  message: NotedMessage;
}): ReactElement {
  const zone = useTimeZone();
  const [form, setForm] = useState<'text' | 'hex'>(service.http ? 'text' : 'hex');
  const { flow, part } = message;
  // The message comes back with its bytes, so that a verdict never lands on one that is not on show yet.
  const query = useEngine(
    async () => ({ ...(await api.payloadMessage(service.key, message)), message }),
    [service.key, message],
  );
  const Bytes = form === 'text' ? ByteText : HexDump;
  return (
    <Panel
      title="Message"
      note={
        <>
          from <HostLink address={message.client} /> at {formatTime(message.time, zone)}
        </>
      }
      actions={
        <Segmented
          label="Show bytes as"
          value={form}
          options={{ text: 'Text', hex: 'Hex' }}
          onChange={setForm}
        />
      }
    >
      <Loaded query={query}>
        {({ bytes, surprises, target, message: shown }) => (
          <>
            <div
              className={styles.reasons}
              data-reveals-payload
              aria-busy={shown.flow !== flow || shown.part !== part}
            >
              <ul aria-label="Reasons">
                {[...new Set([shown.reason, ...surprises.map(({ text }) => text)])].map((text) => (
                  <li key={text}>{text}</li>
                ))}
              </ul>
            </div>
            <div className={styles.corroboration}>
              <Corroboration message={shown} http={service.http} />
            </div>
            <Bytes
              label="Bytes of the message"
              bytes={bytes}
              marks={surprises.map(({ start, end }) => ({ start, end, tone: 'flagged' }))}
            />
            <VerdictButtons message={shown} target={target} />
          </>
        )}
      </Loaded>
    </Panel>
  );
}
