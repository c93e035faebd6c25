import type { TimeRange } from '@shared/base/time';
import type { Alarm, Signature } from '@shared/case/network';
import type { Finding } from '@shared/findings/finding';
import { countedReasons } from '@shared/findings/reasons';
import { tallyValues, type Rows } from '../../../base/columns/rows';
import { address, partyOf } from '../../../detect/kit/words';
import { maskUris } from '../../../network/masking';
import type { Scene } from '../../../traffic/behaviours/scene';
import type { FlowId } from '../../../traffic/ids';
import { flowsOfListed } from '../../findings/flows-of-findings';
import type { Assessed } from '../../kit/analysis';
import { MOST_MEMBERS } from './signatures';

const QUOTATION = /‹[^›]*›+|“[^”]*”+/g;

export function signatureOf(scene: Scene, { kind, subject }: Finding, flows: Rows): Signature {
  const { src, service } = scene.census;
  const members = tallyValues(flows, scene.behaviours.of, MOST_MEMBERS).commonest.map((behaviour) => ({
    client: address(scene, src[behaviour]),
    party: partyOf(scene, behaviour),
    service: service[behaviour],
  }));
  return { kind, subject, members };
}

/** Gives the listed findings that have some of the chosen flows or, without flows, fall into the range. */
export function alarmReader(
  analysis: Assessed,
): (isChosen: (flow: FlowId) => boolean, range: TimeRange) => Alarm[] {
  const flowsOf = flowsOfListed(analysis);
  const quoting = analysis.findings.set.detectors
    .filter((status) => status.quotesContent)
    .map(({ id }) => id);

  return (isChosen, range) =>
    analysis.listed.flatMap(({ finding, bits, evidence }, place): Alarm[] => {
      const flows = flowsOf[place].filter(isChosen);
      const isThen = finding.span.start < range.end && finding.span.end >= range.start;
      if (finding.flows > 0 ? flows.length === 0 : !isThen) return [];
      // A history holds no content of packets, and no values of URLs.
      const quotes = evidence.some(({ detector }) => quoting.includes(detector));
      const plain = (text: string): string => maskUris(quotes ? text.replace(QUOTATION, '“…”') : text);
      const { severity, filter, stage } = finding;
      return [
        {
          ...signatureOf(analysis.scene, finding, flows),
          ...{ severity, stage, title: plain(finding.title), why: plain(finding.why) },
          couldAlsoBe: finding.couldAlsoBe,
          checkNext: finding.checkNext.map(plain),
          filter: /\b(?:payload|uri|url)\b/.test(filter) ? '' : filter,
          bits: Math.round(10 * bits) / 10,
          flows: flows.length,
          detectors: [...new Set(evidence.map(({ detector }) => detector))],
          reasons: countedReasons(evidence).map(({ text, bits, counts }) => ({
            text: plain(text),
            bits: counts ? Math.round(10 * bits) / 10 : 0,
          })),
        },
      ];
    });
}
