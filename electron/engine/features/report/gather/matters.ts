import { UserError } from '@shared/base/errors';
import type { TimeRange } from '@shared/base/time';
import { annotationOf, type Annotation } from '@shared/case/casework';
import type { Finding, Severity } from '@shared/findings/finding';
import type { Rows } from '../../../base/columns/rows';
import { lifetime } from '../../../detect/kit/words';
import { findAddress, NO_ADDRESS } from '../../../traffic/address-book';
import { flowsOfListed } from '../../findings/flows-of-findings';
import type { Assessed } from '../../kit/analysis';

/** Something that the report tells of: a finding, or a host, flow, cluster or time that was judged an attack. */
export interface Matter {
  title: string;
  /** Only of a finding. */
  rank?: number;
  finding?: Finding;
  severity: Severity;
  annotation?: Annotation;
  flows: Rows;
  span: TimeRange | null;
  /** The address code of the host that it is about. */
  subject: number;
  /** It is a whole inside host or a stretch of time, most of whose flows are ordinary. */
  isBroad: boolean;
  /** It belongs in the story, and its outside parties are indicators. */
  isSerious: boolean;
}

export const isAttack = ({ annotation }: Matter): boolean => annotation?.verdict === 'attack';
export const isBenign = ({ annotation }: Matter): boolean => annotation?.verdict === 'benign';

function findingMatters(analysis: Assessed): Matter[] {
  const { listed, work, traffic } = analysis;
  const flows = flowsOfListed(analysis);
  return listed.map(({ finding }, place) => {
    const annotation = annotationOf(work, 'finding', finding.key);
    const counts = finding.isHeld || finding.severity !== 'low';
    return {
      title: finding.title,
      rank: place + 1,
      finding,
      severity: finding.severity,
      annotation,
      flows: flows[place],
      span: traffic.provides.times ? finding.span : null,
      subject: Math.max(NO_ADDRESS, findAddress(traffic.addresses, finding.subject)),
      isBroad: false,
      isSerious: counts && annotation?.verdict !== 'benign',
    };
  });
}

async function judgedMatter({ store, scene, traffic }: Assessed, annotation: Annotation): Promise<Matter> {
  const { kind, key, title, name, filter } = annotation;
  // What was judged may be gone from the files that are open now. The verdict is told all the same.
  const flows = await (filter === '' ? Promise.resolve(new Uint32Array()) : store.select(filter)).catch(
    (error: unknown) => {
      if (error instanceof UserError) return new Uint32Array();
      throw error;
    },
  );
  const subject = kind === 'host' ? Math.max(NO_ADDRESS, findAddress(traffic.addresses, key)) : NO_ADDRESS;
  const start = traffic.flows.start[flows[0]];
  return {
    title: `${KIND_WORDS[kind]} ${name ? `${name} (${title})` : title}`,
    severity: 'high',
    annotation,
    flows,
    span: traffic.provides.times && flows.length > 0 ? { start, end: start + lifetime(scene, flows) } : null,
    subject,
    isBroad: kind === 'range' || kind === 'finding' || scene.inside[subject] === 1,
    isSerious: true,
  };
}

export const KIND_WORDS: Record<Annotation['kind'], string> = {
  finding: 'Finding',
  host: 'Host',
  cluster: 'Cluster',
  range: 'Time',
  flow: 'Flow',
};

/** The annotations that are on no listed finding. */
export function furtherNotes({ listed, work }: Assessed): Annotation[] {
  const keys = new Set(listed.map(({ finding }) => finding.key));
  return work.annotations.filter(({ kind, key }) => kind !== 'finding' || !keys.has(key));
}

/** The listed findings in their order, and then the rest. */
export async function gatherMatters(analysis: Assessed): Promise<Matter[]> {
  const judged = furtherNotes(analysis).filter(({ verdict }) => verdict === 'attack');
  return [
    ...findingMatters(analysis),
    ...(await Promise.all(judged.map((each) => judgedMatter(analysis, each)))),
  ];
}
