import type { Dice } from './dice';
import type { Host } from './frames';
import { httpRequest, httpResponse, type HttpRequest } from './messages';
import { busyMoment, SHOP, stranger, WORKSTATIONS } from './site';
import { HOUR, type Wire } from './wire';

const PRODUCTS = 'lamp desk chair shelf rug mirror clock vase stool cushion blanket basket'.split(' ');
const QUALITIES = 'oak steel small large round white black green folding'.split(' ');
const CATEGORIES = 'lighting seating storage tables textiles garden'.split(' ');
const BROWSERS = [
  'Mozilla/5.0 (Windows NT 10.0; Win64; x64) Chrome/122.0',
  'Mozilla/5.0 (iPhone; CPU iPhone OS 17_3) Safari/604.1',
  'Mozilla/5.0 (X11; Linux x86_64; rv:123.0) Firefox/123.0',
];
const LETTERS_AND_DIGITS = 'abcdefghijklmnopqrstuvwxyz0123456789';

/** The commonest first. */
const PAGES: ((dice: Dice) => HttpRequest)[] = [
  (dice) => ({ target: `/product?id=${dice.whole(1000, 4999)}` }),
  (dice) => {
    const quality = dice.chance(0.5) ? `${dice.pick(QUALITIES)}+` : '';
    return { target: `/search?q=${quality}${dice.popular(PRODUCTS)}&page=${dice.popular([1, 2, 3])}` };
  },
  (dice) => ({
    target: `/catalog?category=${dice.pick(CATEGORIES)}&sort=${dice.pick(['price', 'name', 'newest'])}`,
  }),
  (dice) => ({
    target: '/cart',
    form: `id=${dice.whole(1000, 4999)}&quantity=${dice.popular([1, 2, 3, 4])}`,
  }),
  (dice) => ({
    target: '/login',
    form: `user=customer${dice.whole(100, 999)}&password=${dice.text(LETTERS_AND_DIGITS, dice.whole(8, 12))}`,
  }),
  (dice) => ({ target: `/manual?file=${dice.pick(PRODUCTS)}-${dice.whole(10, 99)}.pdf` }),
];

/** One connection to the shop. Returns when it ended. */
export function callShop(wire: Wire, time: number, client: Host, requests: HttpRequest[]): number {
  const headers = [`User-Agent: ${BROWSERS[client.bytes[3] % BROWSERS.length]}`, 'Accept: text/html'];
  const dialogue = requests.flatMap((request) => {
    const page = `<html><h1>Shop</h1>${'<p>In stock</p>'.repeat(wire.dice.around(5, 0.7))}</html>`;
    return [httpRequest(SHOP.name, request, headers), httpResponse('200 OK', 'text/html', Buffer.from(page))];
  });
  return wire.tcp({ time, client, server: SHOP, port: 80 }, dialogue, 2);
}

/** Visits by customers at all hours, and by the staff at theirs. */
export function shopDay(wire: Wire): void {
  const { dice } = wire;
  for (let visits = 520; visits > 0; visits--) {
    const isStaff = dice.chance(0.2);
    const client = isStaff ? dice.pick(WORKSTATIONS) : stranger(dice);
    let time = isStaff ? busyMoment(dice, 9 * HOUR, 16 * HOUR) : busyMoment(dice, 0, 23.8 * HOUR);
    for (let connections = dice.whole(1, 3); connections > 0; connections--) {
      const requests = Array.from({ length: dice.whole(1, 3) }, () => dice.popular(PAGES)(dice));
      time = callShop(wire, time, client, requests) + dice.between(5, 90);
    }
  }
}
