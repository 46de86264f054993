import { curveCards } from '../curve-cards.js';
import { byId } from '../dom.js';
import { keepLive } from '../live.js';

const ids = new Set(['a', 'b'].map((side) => Number(byId(side).dataset.id)));
const runs = [...ids].map((id, index) => ({ id, name: `Run ${id}`, colour: `series-${index}` }));

keepLive(curveCards(byId('curves'), runs, byId('a').dataset.metric));
