/** All that the preload script and the main process say to each other. */
export const CHANNEL = {
  connect: 'engine:connect',
  message: 'engine:message',
  lost: 'engine:lost',
  pickFiles: 'files:pick',
  adoptFiles: 'files:adopt',
  save: 'files:save',
  savePdf: 'files:save-pdf',
  theme: 'theme:set',
  menu: 'menu:command',
} as const;
