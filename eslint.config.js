import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import { defineConfig } from 'eslint/config';
import typescript from 'typescript-eslint';

const ELECTRON = { regex: '^electron($|/)', message: 'Only electron/main imports Electron.' };
const NODE = { regex: '^node:', message: 'This code also runs in the window, which has no Node.' };
const RENDERER = { regex: '(^|/)renderer/', message: 'Only the renderer imports the renderer.' };
const ENGINE = { regex: '^@engine/|/electron/', message: 'Reach the engine through the typed API.' };
const HOSTS = { regex: '/(main|headless)/', message: 'The engine knows no host.' };
const NETWORKING = {
  regex:
    '^@engine/|^@shared/(addresses|network)|^(\\.\\./)+(?!(\\.\\.|columns|dataset|reference|distance)(/|$))',
  message: 'columns/ and mining/ take plain columns and know nothing of networks.',
};
const forbid = (files, ...patterns) => ({
  files: [files],
  rules: { 'no-restricted-imports': ['error', { patterns }] },
});

export default defineConfig(
  { ignores: ['dist', 'release'] },
  js.configs.recommended,
  typescript.configs.strict,
  { rules: { 'no-undef': 'off', eqeqeq: 'error' } },
  {
    files: ['electron/**', 'renderer/**', 'shared/**'].map((folder) => `${folder}/*.{ts,tsx}`),
    rules: {
      '@typescript-eslint/consistent-type-imports': ['error', { disallowTypeAnnotations: false }],
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
    },
  },
  { files: ['tests/**/*.ts'], rules: { '@typescript-eslint/no-non-null-assertion': 'off' } },
  {
    files: ['renderer/**/*.{ts,tsx}'],
    plugins: { 'react-hooks': reactHooks },
    rules: {
      'react-hooks/rules-of-hooks': 'error',
      'react-hooks/exhaustive-deps': ['error', { additionalHooks: 'useEngine' }],
      'no-restricted-syntax': [
        'error',
        {
          selector: 'JSXAttribute[name.name="dangerouslySetInnerHTML"]',
          message: 'Captured text stays text.',
        },
      ],
    },
  },
  forbid('renderer/**/*.{ts,tsx}', ELECTRON, NODE, ENGINE),
  forbid('shared/**/*.{ts,tsx}', ELECTRON, NODE, ENGINE, RENDERER),
  forbid('electron/main/**/*.ts', RENDERER),
  forbid('electron/headless/**/*.ts', ELECTRON, RENDERER),
  forbid('electron/engine/**/*.{ts,tsx}', ELECTRON, RENDERER, HOSTS),
  forbid('electron/engine/{base/columns,mining}/**/*.ts', ELECTRON, RENDERER, HOSTS, NETWORKING),
);
