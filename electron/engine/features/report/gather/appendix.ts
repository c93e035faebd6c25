import { basename } from 'node:path';
import { describeRange } from '@shared/base/time';
import { capitalised, formatBits, formatBytes, formatCount, formatNumber, plural } from '@shared/base/units';
import { version } from '../../../../../package.json';
import { withHashes } from '../../../ingest/files/evidence';
import type { Assessed } from '../../kit/analysis';
import type { ReportSection } from '../report';
import { MOST_ROWS } from './long-tables';

/** Lists, such as imported site summaries, are counted and not spelled out. */
function describeParameters(parameters: object): string {
  const describe = (value: unknown): string =>
    typeof value === 'object' && value !== null
      ? plural(Object.keys(value).length, 'entry', 'entries')
      : String(value);
  return Object.entries(parameters)
    .map(([name, value]) => `${name}: ${describe(value)}`)
    .join(', ');
}

function someOf(items: string[]): string {
  const more = items.length - MOST_ROWS;
  return items.slice(0, MOST_ROWS).join(', ') + (more > 0 ? ` and ${formatCount(more)} more` : '');
}

function settingRows({
  settings,
  baselinePaths,
  scene,
  findings: { set },
  work: { thresholds },
}: Assessed): string[][] {
  const { timeZone, home, range, parameters } = settings;
  const ran = set.detectors.flatMap((status) => (status.ran ? [status] : []));
  const automatic = formatBits(set.automatic);
  const rows = [
    ['Oddflow version', version],
    ['Time zone', timeZone],
    ['Time range', range ? describeRange(range, timeZone) : 'Everything in the files'],
    [
      'Home networks',
      scene.homeNetworks.length > 0
        ? `${someOf(scene.homeNetworks)} (${home.length > 0 ? 'set by the analyst' : 'inferred'})`
        : 'None',
    ],
    [
      'Baseline',
      baselinePaths.map((path) => basename(path)).join(', ') || 'None: the traffic was compared with itself',
    ],
    [
      'Overall threshold',
      thresholds.overall === undefined
        ? `${automatic} (automatic)`
        : `${formatBits(thresholds.overall)} (automatic: ${automatic})`,
    ],
    ['Detectors that ran', ran.map(({ title }) => title).join('; ')],
  ];
  for (const { id, title, unit, automatic } of ran) {
    if (id in thresholds.detectors)
      rows.push([
        `${title}: threshold`,
        `${formatNumber(thresholds.detectors[id])} ${unit} (automatic: ${formatNumber(automatic)})`,
      ]);
    if (id in parameters) rows.push([`${title}: parameters`, describeParameters(parameters[id])]);
  }
  return rows;
}

export async function gatherAppendix(analysis: Assessed): Promise<ReportSection[]> {
  const {
    traffic: { files, health },
    work,
    suppressing,
    findings,
  } = analysis;
  const hashed = await withHashes(analysis.evidence, analysis.runner);
  const tally = (what: string, counts: Record<string, number>): string[][] =>
    Object.entries(counts).map(([reason, count]) => [`${what}: ${reason}`, formatCount(count)]);
  return [
    {
      title: 'Files',
      lead: 'The evidence, which Oddflow only read.',
      table: {
        header: ['File', 'Format', 'Size', 'SHA-256'],
        numeric: [2],
        rows: hashed.map(({ name, path, bytes, sha256 }) => [
          name,
          files.find((file) => file.path === path)?.format ??
            (analysis.baselinePaths.includes(path) ? 'Baseline' : 'Not read'),
          formatBytes(bytes),
          sha256,
        ]),
      },
    },
    {
      title: 'Settings',
      lead: 'The same files, version and settings give the same findings.',
      table: { header: ['Setting', 'Value'], rows: settingRows(analysis) },
    },
    {
      title: 'Suppressions',
      lead: 'Traffic that the analyst set aside. Its findings are not in this report.',
      table: {
        header: ['By', 'Value', 'Reason', 'Flows', 'Findings'],
        numeric: [3, 4],
        rows: work.suppressions.map(({ id, kind, value, reason }) => [
          capitalised(kind),
          value,
          reason,
          formatCount(suppressing.counts[id]?.flows ?? 0),
          formatCount(suppressing.counts[id]?.findings ?? 0),
        ]),
      },
    },
    {
      title: 'What did not run',
      lead: 'What these detectors look for could be in the traffic without being in this report.',
      table: {
        header: ['Detector', 'Why not'],
        rows: findings.set.detectors.flatMap((status) =>
          status.ran ? [] : [[status.title, capitalised(status.reason)]],
        ),
      },
    },
    {
      title: 'What was not read whole',
      lead: 'Packets or rows that joined no flow, or were incomplete.',
      table: {
        header: ['What', 'Count'],
        numeric: [1],
        rows: [
          ...tally('In no flow', health.skipped),
          ...tally('Malformed', health.malformed),
          ...(health.cutPackets > 0
            ? [['Cut short by the snap length', formatCount(health.cutPackets)]]
            : []),
        ],
      },
    },
  ];
}
