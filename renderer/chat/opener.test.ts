import { expect, it } from 'vitest';
import { heldCalls } from '#test/held-calls';
import { currentRoute, navigate } from '../window/navigation';
import { createOpener } from './opener';

function setUp(route) {
  const chats = { create: heldCalls(), openForm: heldCalls(), dismissForm: heldCalls() };
  const lookUp = heldCalls();
  navigate(route);
  const opener = createOpener({ chats, requireUsable: lookUp });
  return { chats, lookUp, opener, opening: () => opener.pending.getState().opening };
}

const notes = { name: 'notes' };

it('opens the form in a new chat when none is on screen', async () => {
  const { chats, lookUp, opener, opening } = setUp({ page: 'programs' });
  opener.openForm(notes);
  await lookUp.answer(0);
  await chats.create.answer(0, { id: 'new' });
  await chats.openForm.answer(0, { id: 'form' });
  expect(chats.openForm.inputs()).toEqual([{ id: 'new', program: notes }]);
  expect(currentRoute()).toEqual({ page: 'chat', id: 'new' });
  expect(opening()).toBeUndefined();
});

it('shows why a program is unavailable, and makes no chat for it', async () => {
  const { chats, lookUp, opener, opening } = setUp({ page: 'programs' });
  opener.openForm(notes);
  await lookUp.fail(0, 'It was revoked.');
  expect(opening().error.message).toBe('It was revoked.');
  expect(chats.create.inputs()).toEqual([]);
});

it('is cancelled by leaving the chat, even when the user comes back before the answer', async () => {
  const { chats, lookUp, opener } = setUp({ page: 'chat', id: 'a' });
  opener.openForm(notes);
  navigate({ page: 'chat', id: 'b' });
  navigate({ page: 'chat', id: 'a' });
  await lookUp.answer(0);
  expect(chats.openForm.inputs()).toEqual([]);
});

it('does not pull the user back to a chat that was being created', async () => {
  const { chats, lookUp, opener } = setUp({ page: 'programs' });
  opener.openForm(notes);
  await lookUp.answer(0);
  navigate({ page: 'runs' });
  await chats.create.answer(0, { id: 'new' });
  expect(currentRoute()).toEqual({ page: 'runs' });
  expect(chats.openForm.inputs()).toEqual([]);
});

it('takes back a form that was stored after the user had left', async () => {
  const { chats, lookUp, opener } = setUp({ page: 'chat', id: 'a' });
  opener.openForm(notes);
  await lookUp.answer(0);
  navigate({ page: 'runs' });
  await chats.openForm.answer(0, { id: 'form' });
  expect(chats.dismissForm.inputs()).toEqual([{ id: 'a', messageId: 'form' }]);
});

it('opens only the later of two programs, whichever answers first', async () => {
  const { chats, lookUp, opener } = setUp({ page: 'chat', id: 'a' });
  opener.openForm({ name: 'first' });
  opener.openForm(notes);
  await lookUp.answer(1);
  await lookUp.answer(0);
  expect(chats.openForm.inputs()).toEqual([{ id: 'a', program: notes }]);
});

it('stores a new chat once, however many keystrokes ask for it', async () => {
  const { chats, opener } = setUp({ page: 'chat' });
  const ids = Promise.all([opener.ensureChat(), opener.ensureChat()]);
  await chats.create.answer(0, { id: 'new' });
  expect([...(await ids), await opener.ensureChat()]).toEqual(['new', 'new', 'new']);
  expect(chats.create.inputs()).toHaveLength(1);
});
