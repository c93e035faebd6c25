/** The values of `file.type`. The first pattern that matches a media type applies. */
const KINDS: [kind: string, mediaType: RegExp][] = [
  [
    'program',
    /dosexec|msdownload|msdos-program|portable-executable|x-(pie-)?executable|x-elf|x-sharedlib|x-object|mach-|x-msi$|ms-installer|java-(archive|applet|vm)|android\.(package|dex)|x-dex|wasm/,
  ],
  [
    'script',
    /[/-](j|vb|shell|server-)script|powershell|x-(sh|bat|msdos-batch|perl|python|ruby|php|lua|tcl|awk)$|\/hta$|ms[.-]shortcut/,
  ],
  [
    'document',
    /pdf|rtf|msword|ms-(word|excel|powerpoint|outlook)|officedocument|opendocument|onenote|x-cfb|epub/,
  ],
  [
    'archive',
    /zip|compress|[-./](rar|tar|xz|lzma|lz4|lzh|zstd|7z|cab|arj|cpio|rpm|deb|dmg|xar|archive)\b|iso9660|diskimage|chrome-ext|debian/,
  ],
  ['image', /^image\//],
  ['media', /^(audio|video)\/|ogg|shockwave|mp4/],
  ['page', /html|(java|ecma)script/],
  ['text', /^text\/|json|xml/],
];

export function kindOfMediaType(mediaType: string): string {
  const name = mediaType.toLowerCase();
  return name && (KINDS.find(([, pattern]) => pattern.test(name))?.[0] ?? 'data');
}
