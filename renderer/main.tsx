import '@fontsource-variable/inter/wght.css';
import '@fontsource-variable/jetbrains-mono/wght.css';
import '@shared/charts/tokens.css';
import './base.css';
import { createRoot } from 'react-dom/client';
import { App } from './shell/app';
import { followEngine } from './stores/case';

followEngine();
createRoot(document.getElementById('root') as HTMLElement).render(<App />);
