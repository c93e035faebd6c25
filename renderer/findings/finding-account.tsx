import { Fragment, memo, type ReactElement } from 'react';
import { describeRange } from '@shared/base/time';
import { formatBytes, formatCount, plural } from '@shared/base/units';
import { ComparisonChart } from '@shared/charts/comparison-chart';
import type { Evidence, Finding } from '@shared/findings/finding';
import { countedReasons, describeNames, signedBits } from '@shared/findings/reasons';
import { describeTechniques, techniquesOf } from '@shared/findings/techniques';
import { SeenInNetwork } from '../networks/seen';
import { useCase, useSummary, useTimeZone } from '../stores/case';
import { showView, type ViewId } from '../stores/selection';
import { HostLink } from '../widgets/host-link';
import { Facts } from '../widgets/panel';
import { Sized } from '../widgets/sized';
import styles from './findings.module.css';

/** Detectors whose view can show its reasoning on a finding. */
const OWN_VIEWS: Record<string, [ViewId, string]> = {
  simplicity: ['simplicity', 'See the reasoning'],
  payload: ['payloads', 'See the bytes'],
};

function Reasons({ finding, evidence }: { finding: Finding; evidence: Evidence[] }): ReactElement {
  return (
    <ul className={styles.reasons}>
      {countedReasons(evidence).map((reason, at, all) => {
        const { text, bits, counts, detector } = reason;
        const [view, invitation] = (all[at - 1]?.detector !== detector && OWN_VIEWS[detector]) || [];
        return (
          <li key={at}>
            <output
              className="number"
              data-against={bits <= 0 || !counts || undefined}
              title={
                counts ? undefined : 'It rests on the same facts as a stronger reason, so it adds nothing.'
              }
            >
              {signedBits(reason)}
            </output>
            <span className={bits <= 0 || !counts ? 'soft' : undefined}>
              {text}{' '}
              {view && (
                <button type="button" className="link" onClick={() => showView(view, finding.key)}>
                  {invitation}
                </button>
              )}
            </span>
          </li>
        );
      })}
    </ul>
  );
}

const Particulars = memo(function Particulars({ finding }: { finding: Finding }): ReactElement {
  const { comparison, couldAlsoBe, checkNext, subject, peers, peerCount, names, span, flows, bytes } =
    finding;
  const zone = useTimeZone();
  const { provides } = useSummary();
  const incident = useCase(({ work }) =>
    work.incidents.find(({ findings }) => findings.includes(finding.key)),
  );
  return (
    <>
      {comparison && (
        <section>
          <h3 className="eyebrow">Against comparable traffic</h3>
          <Sized height={140}>
            {({ width }) => <ComparisonChart comparison={comparison} width={width} />}
          </Sized>
        </section>
      )}
      {couldAlsoBe && (
        <section>
          <h3 className="eyebrow">Could also be</h3>
          <p>{couldAlsoBe}</p>
        </section>
      )}
      {checkNext.length > 0 && (
        <section>
          <h3 className="eyebrow">Check next</h3>
          <ul className={styles.steps}>
            {checkNext.map((step) => (
              <li key={step}>{step}</li>
            ))}
          </ul>
        </section>
      )}
      <Facts
        items={{
          Host: subject && <HostLink address={subject} />,
          Peers: peers.length > 0 && (
            <>
              {peers.map((peer, at) => (
                <Fragment key={peer}>
                  {at > 0 && ', '}
                  <HostLink address={peer} />
                </Fragment>
              ))}
              {peerCount > peers.length && ` and ${formatCount(peerCount - peers.length)} more`}
            </>
          ),
          Names: describeNames(names),
          When: provides.times && `${describeRange(span, zone)} ${zone}`,
          Volume: flows > 0 && provides.addresses && `${plural(flows, 'flow')}, ${formatBytes(bytes)}`,
          Incident: incident?.title,
          'ATT&CK': describeTechniques(techniquesOf(finding)),
          'Detected as': finding.detected?.title !== finding.title && finding.detected?.title,
        }}
      />
    </>
  );
});

export function FindingAccount({
  finding,
  evidence,
}: {
  finding: Finding;
  evidence: Evidence[];
}): ReactElement {
  return (
    <div className={styles.account} key={finding.key} tabIndex={0} role="article" aria-label={finding.title}>
      <section>
        <h3 className={styles.headline}>{finding.title}</h3>
        <p className="soft">{finding.why}</p>
      </section>
      {evidence.length > 0 && (
        <section>
          <h3 className="eyebrow">Why, in bits</h3>
          <Reasons finding={finding} evidence={evidence} />
        </section>
      )}
      <SeenInNetwork finding={finding.key} />
      <Particulars finding={finding} />
    </div>
  );
}
