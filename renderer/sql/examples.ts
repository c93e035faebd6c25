/** By what each finds out. */
export const EXAMPLES: Readonly<Record<string, string>> = {
  'Who sends most to the outside': `SELECT src, dst, dport, count(*) AS flows, sum(src_bytes) AS sent, sum(dst_bytes) AS received
FROM selected
WHERE outbound
GROUP BY ALL
ORDER BY sent DESC
LIMIT 50`,
  'Ports that only one host calls': `SELECT proto, dport, any_value(src) AS host, count(*) AS flows
FROM selected
WHERE outbound AND NOT failed
GROUP BY ALL
HAVING count(DISTINCT src) = 1
ORDER BY flows DESC`,
  'The most regular callers': `WITH gaps AS (
  SELECT src, dst, dport, epoch - lag(epoch) OVER (PARTITION BY src, dst, dport ORDER BY epoch) AS gap
  FROM selected
)
SELECT src, dst, dport, count(gap) + 1 AS calls, round(median(gap), 1) AS seconds_apart, round(mad(gap), 3) AS jitter
FROM gaps
GROUP BY ALL
HAVING calls >= 20 AND median(gap) >= 1
ORDER BY jitter / seconds_apart, calls DESC`,
  'The rarest names': `SELECT name, count(DISTINCT src) AS hosts, count(*) AS flows, min(time) AS first_seen
FROM selected
WHERE name IS NOT NULL
GROUP BY ALL
ORDER BY hosts, flows, name`,
  'The rarest user agents': `SELECT user_agent, count(DISTINCT src) AS hosts, count(*) AS requests, any_value(host) AS example
FROM http
WHERE flow IN (SELECT flow FROM selected)
GROUP BY ALL
ORDER BY hosts, requests`,
  'Hosts that fail most': `SELECT src, count(*) AS failures, count(DISTINCT dst) AS targets, count(DISTINCT dport) AS ports
FROM selected
WHERE failed
GROUP BY ALL
ORDER BY failures DESC`,
  'Traffic by the hour': `SELECT date_trunc('hour', time) AS hour, count(*) AS flows, sum(bytes) AS bytes, count(finding) AS flagged
FROM selected
GROUP BY ALL
ORDER BY hour`,
  'Findings with your verdicts': `SELECT rank, severity, findings.title, round(bits, 1) AS bits, flows, verdict, note
FROM findings LEFT JOIN notes USING (key)
ORDER BY rank`,
};

/** For a table without addresses, whose columns we cannot know. */
export const TABLE_EXAMPLES: Readonly<Record<string, string>> = {
  'The strangest rows': 'SELECT *\nFROM selected\nORDER BY score DESC\nLIMIT 100',
  'Scores by label': `SELECT label, count(*) AS rows, round(avg(score), 2) AS mean_score, count(finding) AS flagged
FROM selected
GROUP BY ALL
ORDER BY mean_score DESC`,
  'A summary of each column': 'SUMMARIZE selected',
};
