import { formatTime } from '@shared/base/time';
import { capitalised, formatBits, formatCount } from '@shared/base/units';
import { signedBits } from '@shared/findings/reasons';
import { describeTechniques } from '@shared/findings/techniques';
import { chronologyLead, factsOf, HOW_TO_READ, JUST_BEFORE, leftOut } from './finding-facts';
import type { Report, ReportFinding, ReportSection, ReportStep, ReportTable } from './report';
import { hostsSection, indicatorsSection, notesSection } from './tables';

/** On one line, with every sign escaped that could start markup, HTML, a mention or an automatic link. */
function plain(text: string): string {
  return text
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/[\\`*_[\]<>#|!&~$@]|:(?=\/\/)|(?<=www)\.|^[-+=]|(?<=^\d+)[.)](?= |$)/gi, '\\$&');
}

const quoted = (text: string): string =>
  text
    .split(/\r\n?|\n/)
    .map((line) => `> ${plain(line)}`)
    .join('\n>\n');
const bullets = (lines: string[]): string => lines.map((line) => `- ${line}`).join('\n');

function table({ header, rows, numeric = [] }: ReportTable): string {
  const line = (cells: string[]): string => `| ${cells.join(' | ')} |`;
  return rows.length === 0
    ? ''
    : [
        line(header.map(plain)),
        line(header.map((_, at) => (numeric.includes(at) ? '--:' : '---'))),
        ...rows.map((row) => line(row.map(plain))),
      ].join('\n');
}

function finding(each: ReportFinding, zone: string): string[] {
  const { rank, title, why, severity, bits, verdict, tags, note, reasons, couldAlsoBe, checkNext, detail } =
    each;
  if (!detail) return [];
  return [
    `### Finding ${rank}: ${plain(title)}`,
    [
      `**${capitalised(severity)}**`,
      bits === null ? 'made by the analyst' : formatBits(bits),
      verdict && `verdict: **${verdict}**`,
      ...tags.map(plain),
    ]
      .filter(Boolean)
      .join(' · '),
    plain(why),
    note && quoted(note),
    reasons.length > 0 ? '**Why, in bits**' : '',
    bullets(reasons.map((reason) => `(${signedBits(reason)}) ${plain(reason.text)}`)),
    couldAlsoBe && `**Could also be:** ${plain(couldAlsoBe)}`,
    checkNext.length > 0 ? '**Check next**' : '',
    bullets(checkNext.map(plain)),
    table({ header: ['Fact', 'Value'], rows: factsOf(each, zone) }),
    bullets(detail.particulars.map(plain)),
    table(detail.examples),
    // Indented code has no closing mark for the text to imitate.
    detail.excerpt &&
      detail.excerpt
        .split(/\r\n?|\n/)
        .map((line) => `    ${line}`)
        .join('\n'),
  ];
}

const section = ({ title, lead, table: content }: ReportSection): string[] =>
  content.rows.length > 0 ? [`## ${plain(title)}`, plain(lead), table(content)] : [];

function step(
  { span, title, rank, severity, verdict, techniques, particulars, before, note }: ReportStep,
  zone: string,
): string {
  const marks = [
    rank && `finding ${rank}, ${severity}`,
    verdict && `verdict: ${verdict}`,
    describeTechniques(techniques),
  ];
  return [
    `1. ${span ? `${formatTime(span.start, zone)}: ` : ''}**${plain(title)}** (${marks.filter(Boolean).join('; ')})`,
    ...[...particulars, ...(note ? [`Note: ${note}`] : [])].map((line) => `   - ${plain(line)}`),
    ...(before.length > 0 ? [`   - ${JUST_BEFORE}:`] : []),
    ...before.map((line) => `     - ${plain(line)}`),
  ].join('\n');
}

function chronology(report: Report): string[] {
  const told = report.incidents.flatMap(({ title, steps, left }) => [
    title && `### ${plain(title)}`,
    steps.map((each) => step(each, report.timeZone)).join('\n'),
    left > 0 ? leftOut(left) : '',
  ]);
  return told.length > 0 ? ['## What happened', plain(chronologyLead(report)), ...told] : [];
}

/** Text only: charts and pinned views are in the HTML and the PDF. */
export function reportMarkdown(report: Report): string {
  const { title, summary, overview, caveats, createdAt, timeZone, findings, pins } = report;
  const blocks = [
    `# ${plain(title)}`,
    `Made with Oddflow on ${formatTime(createdAt, timeZone, 'minute')} ${plain(timeZone)}.`,
    '## Summary',
    summary && quoted(summary),
    plain(report.conclusion),
    bullets(report.points.map(plain)),
    plain(overview),
    bullets(caveats.map(plain)),
    ...section(hostsSection(report)),
    ...chronology(report),
    ...section(indicatorsSection(report)),
    ...(findings.length > 0 ? ['## Findings', HOW_TO_READ] : []),
    table({
      header: ['Rank', 'Severity', 'Finding', 'Flows', 'Bits', 'Verdict', 'Tags', 'Note'],
      numeric: [0, 3, 4],
      rows: findings.map((f) => [
        String(f.rank),
        capitalised(f.severity),
        f.title,
        formatCount(f.flows),
        String(f.bits ?? ''),
        capitalised(f.verdict ?? ''),
        f.tags.join(', '),
        f.detail ? '' : f.note,
      ]),
    }),
    ...findings.flatMap((each) => finding(each, timeZone)),
    ...(pins.length > 0
      ? [
          '## Pinned views',
          'The pictures are in the HTML and PDF reports.',
          bullets(pins.map(({ view, caption }) => plain(caption ? `${view}: ${caption}` : view))),
        ]
      : []),
    ...[notesSection(report), ...report.sections, ...report.appendix].flatMap(section),
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}
