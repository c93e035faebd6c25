/** Each may import only from those before it. */
const LAYERS = ['base', 'mining', 'network', 'traffic', 'ingest', 'store', 'detect', 'features', 'app'];
const ENGINE = '^electron/engine';

const forbid = (name, comment, from, to) => ({ name, comment, severity: 'error', from, to });

export default {
  forbidden: [
    ...LAYERS.slice(0, -1).map((layer, at) =>
      forbid(
        `${layer}-layer`,
        'The engine’s layers import only from those below them.',
        { path: `${ENGINE}/${layer}/` },
        { path: `${ENGINE}/(${LAYERS.slice(at + 1).join('|')})/` },
      ),
    ),
    forbid(
      'no-networking',
      'Columns and mining take plain columns and know nothing of networks.',
      { path: `${ENGINE}/(base/columns|mining)/` },
      { path: '^shared/(network|traffic)/' },
    ),
    forbid('no-host', 'The engine knows no host.', { path: ENGINE }, { path: '^electron/(main|headless)/' }),
    forbid(
      'typed-api',
      'Reach the engine through the typed API.',
      { path: '^(renderer|shared)/' },
      { path: '^electron/' },
    ),
    forbid(
      'no-renderer',
      'Only the renderer imports the renderer.',
      { path: '^(electron|shared)/' },
      { path: '^renderer/' },
    ),
    forbid(
      'no-node',
      'This code also runs in the window, which has no Node.',
      { path: '^(renderer|shared)/' },
      { dependencyTypes: ['core'] },
    ),
    forbid(
      'no-electron',
      'Only electron/main imports Electron.',
      { pathNot: '^electron/main/' },
      { path: 'node_modules/electron/' },
    ),
    { ...forbid('no-folder-circle', 'Folders import one way.', {}, { circular: true }), scope: 'folder' },
  ],
  options: {
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
    doNotFollow: { path: 'node_modules' },
    skipAnalysisNotInRules: true,
  },
};
