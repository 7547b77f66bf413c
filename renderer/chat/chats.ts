import { client } from '../api/client';
import { catalog } from '../programs/catalog';
import { createOpener } from './opener';

export const opener = createOpener({ chats: client.chats, requireUsable: catalog.requireUsable });
