
/* The objects of one case. Who owns an object is observed and not assumed: AddressSanitizer knows
 * which blocks have been freed, and a traversal of the heap shows which object holds which. */
const void *__sanitizer_get_allocated_begin(const void *address);
size_t __sanitizer_get_allocated_size(const volatile void *block);
int __asan_address_is_poisoned(const volatile void *address);

enum { SCAN_MAX_OBJECTS = 64, SCAN_MAX_BLOCKS = 2048, SCAN_MAX_BLOCK_WORDS = 1 << 14 };

enum scan_flag {
  /* The objects that scan_pick accepts. */
  SCAN_MUTABLE = 1 << 0,
  SCAN_OWNED = 1 << 1,  /* by the caller, and no other object holds or needs it */
  SCAN_MEMBER = 1 << 2, /* of the main object */
  SCAN_ON_HEAP = 1 << 3,
  SCAN_IN_STORAGE = 1 << 4,
  SCAN_OR_FINISHED = 1 << 5,
  SCAN_AT_ELEMENT = 1 << 6, /* an iterator that has been advanced */
  /* What is known of an object that scan_receive gets. */
  SCAN_NEW = 1 << 7,            /* the caller owns it, unless its source frees it */
  SCAN_MAY_BE_NEW = 1 << 8,     /* the caller owns it if nothing else points to it */
  SCAN_CONST = 1 << 9,
  SCAN_CHILD = 1 << 10,         /* a direct member of its source */
  SCAN_VIEW = 1 << 11,          /* it may point into its source */
  SCAN_DESTRUCTIBLE = 1 << 12,
  /* How a call modified an object. */
  SCAN_INSERTED = 1 << 13,      /* so its members are still valid */
  SCAN_THROUGH = 1 << 14        /* so the objects that it refers to may have changed too */
};

/* A finished object may only be destroyed. */
enum scan_state { SCAN_ABSENT, SCAN_FINISHED, SCAN_USABLE };

struct scan_object {
  void *pointer;
  size_t storage_size; /* 0 unless the caller provides the memory */
  int type, extra_reference_count;
  enum scan_state state;
  unsigned flags;             /* those that scan_receive got */
  struct scan_object *parent; /* that lent it or holds it */
  uint64_t referents;         /* the set of objects that must outlive it */
  bool is_owned, is_on_heap, is_at_element;
  bool is_orphan; /* it has outlived its parent */
};

static struct scan_object scan_objects[SCAN_MAX_OBJECTS];
static int scan_object_count;

/* From the newest to the oldest. */
#define SCAN_FOR_EACH(object)                                                                      \
  for (struct scan_object *object = scan_objects + scan_object_count; object != scan_objects;)     \
    if ((--object)->state != SCAN_ABSENT)
#define SCAN_ID(object) ((object) - scan_objects + 1)
#define SCAN_BIT(object) ((uint64_t)1 << ((object) - scan_objects))

SCAN_HELPER struct scan_object *scan_get_root(struct scan_object *object) {
  while (object->parent) object = object->parent;
  return object;
}

SCAN_HELPER bool scan_contains(const struct scan_object *ancestor, const struct scan_object *object) {
  while (object && object != ancestor) object = object->parent;
  return object != NULL;
}

/* Returns the set of objects that have the same root as `object`. */
SCAN_HELPER uint64_t scan_get_tree(struct scan_object *object) {
  const struct scan_object *root = scan_get_root(object);
  uint64_t tree = 0;
  SCAN_FOR_EACH(other) tree |= scan_contains(root, other) ? SCAN_BIT(other) : 0;
  return tree;
}

SCAN_HELPER bool scan_is_usable(const struct scan_object *object) {
  return object->state == SCAN_USABLE && (!object->parent || scan_is_usable(object->parent));
}

SCAN_HELPER void scan_finish(struct scan_object *object) {
  if (object && object->state == SCAN_USABLE) object->state = SCAN_FINISHED;
}

/* Whether an object whose destructor has yet to run refers to the tree of `root`. */
SCAN_HELPER bool scan_is_needed(struct scan_object *root) {
  const uint64_t tree = scan_get_tree(root);
  SCAN_FOR_EACH(other) {
    if (other->referents & tree && !(SCAN_BIT(other) & tree) && other->flags & SCAN_DESTRUCTIBLE)
      return true;
  }
  return false;
}

SCAN_HELPER void scan_remove(struct scan_object *object) {
  object->state = SCAN_ABSENT;
  object->pointer = NULL;
  SCAN_FOR_EACH(other) {
    if (other->referents & SCAN_BIT(object)) scan_finish(scan_get_root(other));
    if (other->parent != object) continue;
    other->parent = object->parent;
    other->is_orphan = true;
    if (other->is_owned)
      scan_finish(other);
    else
      scan_remove(other);
  }
  object->parent = NULL;
}

SCAN_HELPER bool scan_is_freed(const struct scan_object *object) {
  return !object->storage_size &&
         (!object->pointer || __asan_address_is_poisoned(object->pointer) ||
          (object->is_on_heap && !__sanitizer_get_allocated_begin(object->pointer)));
}

SCAN_HELPER void scan_remove_freed_objects(void) {
  SCAN_FOR_EACH(object) {
    if (scan_is_freed(object)) scan_remove(object);
  }
}

SCAN_HELPER void scan_remove_static_objects(int type) {
  SCAN_FOR_EACH(object) {
    if (object->type == type && !object->is_on_heap && !object->storage_size) scan_remove(object);
  }
}

struct scan_block {
  const char *start;
  size_t size;
};

/* Returns the storage of an object or the heap block that contains `address`, or an empty block. */
SCAN_HELPER struct scan_block scan_find_block(const void *address) {
  struct scan_block block = {NULL, 0};
  if ((uintptr_t)address < 65536) return block;
  SCAN_FOR_EACH(object) {
    if ((uintptr_t)address - (uintptr_t)object->pointer < object->storage_size)
      return (struct scan_block){object->pointer, object->storage_size};
  }
  block.start = __sanitizer_get_allocated_begin(address);
  if (block.start) block.size = __sanitizer_get_allocated_size(block.start);
  return block;
}

/* Whether a chain of pointers leads from `root` to `target`. True if the heap is too large to tell.
 */
SCAN_HELPER bool scan_reaches(const struct scan_object *root, const struct scan_object *target) {
  struct scan_block blocks[SCAN_MAX_BLOCKS];
  const char *target_start = scan_find_block(target->pointer).start;
  size_t count = 1;
  blocks[0] = scan_find_block(root->pointer);
  for (size_t i = 0; i < count; i++) {
    const size_t word_count = blocks[i].size / sizeof(void *);
    if (blocks[i].start == target_start || word_count > SCAN_MAX_BLOCK_WORDS) return true;
    for (size_t j = 0; j < word_count; j++) {
      const struct scan_block block = scan_find_block(((void *const *)blocks[i].start)[j]);
      size_t index = 0;
      while (block.start && index < count && blocks[index].start != block.start) index++;
      if (index == SCAN_MAX_BLOCKS) return true;
      if (block.start && index == count) blocks[count++] = block;
    }
  }
  return false;
}

SCAN_HELPER bool scan_is_held(struct scan_object *object) {
  SCAN_FOR_EACH(root) {
    if (!root->parent && root != object && scan_reaches(root, object)) return true;
  }
  return false;
}

/* Returns an object for a call to fill in, or NULL if the pool is full. */
SCAN_HELPER struct scan_object *scan_create(int type, size_t storage_size) {
  if (scan_object_count == SCAN_MAX_OBJECTS) return NULL;
  struct scan_object *object = memset(&scan_objects[scan_object_count++], 0, sizeof *object);
  object->type = type;
  object->storage_size = storage_size;
  if (storage_size) object->pointer = gnaw_alloc(storage_size);
  return object;
}

/* Adds the object that a call gave, and returns it, its earlier entry, or NULL. `source` is the main
 * object of the call, or NULL. */
SCAN_HELPER struct scan_object *scan_receive(struct scan_object *object, struct scan_object *source,
                                             unsigned flags) {
  scan_remove_freed_objects();
  if (scan_is_freed(object)) return NULL;
  if (source && source->state == SCAN_ABSENT) source = NULL;
  SCAN_FOR_EACH(other) {
    if (other == object || other->pointer != object->pointer || other->type != object->type)
      continue;
    object->pointer = NULL;
    object = other;
    if (!other->parent || scan_contains(other, source)) return other;
  }
  object->is_on_heap = !object->storage_size && __sanitizer_get_allocated_begin(object->pointer);
  const bool may_be_new = flags & SCAN_NEW || (flags & SCAN_MAY_BE_NEW && object->is_on_heap);
  const bool is_new = may_be_new && (!source || !object->is_on_heap || !scan_is_held(object));
  if (is_new && source)
    object->referents |= scan_get_root(source)->referents |
                         (flags & SCAN_VIEW ? SCAN_BIT(scan_get_root(source)) : 0);
  object->parent = is_new ? NULL : source;
  object->is_owned |= is_new || flags & SCAN_NEW;
  object->is_orphan = false;
  object->flags = flags | (object->parent ? object->parent->flags & SCAN_CONST : 0);
  object->state = SCAN_USABLE;
  return object;
}

/* Records that `object` may now point to `argument`, or hold it if `may_hold`. */
SCAN_HELPER void scan_link(struct scan_object *object, struct scan_object *argument, bool may_hold) {
  scan_remove_freed_objects();
  if (!object || object->state == SCAN_ABSENT || argument->state == SCAN_ABSENT) return;
  struct scan_object *root = scan_get_root(object);
  if (root == scan_get_root(argument)) return;
  if (may_hold && scan_reaches(root, argument)) {
    argument->parent = object;
    argument->flags |= SCAN_CHILD;
  } else {
    root->referents |= SCAN_BIT(scan_get_root(argument));
  }
}

/* Invalidates the borrowed objects and the views that a change to `object` may have affected. */
SCAN_HELPER void scan_modify(struct scan_object *object, unsigned flags) {
  scan_remove_freed_objects();
  if (object->state == SCAN_ABSENT) return;
  uint64_t affected = scan_get_tree(object);
  SCAN_FOR_EACH(other) {
    if (flags & SCAN_THROUGH && object->referents & SCAN_BIT(other)) affected |= scan_get_tree(other);
  }
  SCAN_FOR_EACH(other) {
    if (other->referents & affected && scan_get_root(other) != scan_get_root(object))
      scan_finish(scan_get_root(other));
    if (!other->parent || !(SCAN_BIT(other) & affected) || scan_contains(other, object) ||
        flags & SCAN_INSERTED)
      continue;
    if (other->is_owned)
      scan_finish(other);
    else
      scan_remove(other);
  }
}

SCAN_HELPER void scan_freeze(struct scan_object *object) {
  const uint64_t tree = scan_get_tree(object);
  SCAN_FOR_EACH(other) other->flags |= tree & SCAN_BIT(other) ? SCAN_CONST : 0;
}

SCAN_HELPER bool scan_is_member(struct scan_object *object, struct scan_object *container) {
  if (!object->parent) return object->referents & SCAN_BIT(scan_get_root(container));
  return object->parent == container && object->flags & SCAN_CHILD;
}

SCAN_HELPER bool scan_is_candidate(struct scan_object *object, unsigned flags) {
  if (flags & SCAN_OWNED &&
      (!object->is_owned || object->parent || object->is_orphan || scan_is_needed(object)))
    return false;
  return (flags & SCAN_OR_FINISHED || scan_is_usable(object)) &&
         !(flags & SCAN_MUTABLE && object->flags & SCAN_CONST) &&
         !(flags & (object->storage_size ? SCAN_ON_HEAP : SCAN_IN_STORAGE)) &&
         (object->is_at_element || !(flags & SCAN_AT_ELEMENT));
}

/* Draws an object that is not in the set `excluded` and does not refer to it. If there is none, it
 * calls `provide`, unless that is NULL, and tries again. Returns NULL if that fails too. */
SCAN_HELPER struct scan_object *scan_pick(int type, unsigned flags, struct scan_object *container,
                                          uint64_t excluded, void (*provide)(void)) {
  struct scan_object *candidates[SCAN_MAX_OBJECTS];
  size_t count = 0;
  SCAN_FOR_EACH(object) {
    if (object->type == type && !((SCAN_BIT(object) | object->referents) & excluded) &&
        !(excluded && scan_get_root(object)->referents & excluded) &&
        scan_is_candidate(object, flags) &&
        (!(flags & SCAN_MEMBER) || scan_is_member(object, container)))
      candidates[count++] = object;
  }
  if (count) return candidates[gnaw_uint("object", 0, count - 1)];
  if (!provide) return NULL;
  provide();
  return scan_pick(type, flags, container, excluded, NULL);
}

/* For an object that cannot be destroyed. */
SCAN_HELPER void scan_abandon(struct scan_object *object) {
  if (object->storage_size)
    scan_ignore_leaks_in(object->pointer, object->storage_size);
  else
    scan_ignore_leak(object->pointer);
  scan_remove(object);
}

/* A stale pointer in the storage would hide a leak. */
SCAN_HELPER void scan_mark_destroyed(struct scan_object *object) {
  if (object->extra_reference_count-- > 0) return;
  if (object->storage_size) memset(object->pointer, 0, object->storage_size);
  scan_remove(object);
  scan_remove_freed_objects();
}

/* Orphans go last, since another object may have come to hold them. */
SCAN_HELPER void scan_destroy_all(void (*destroy)(struct scan_object *)) {
  for (;;) {
    struct scan_object *next = NULL;
    SCAN_FOR_EACH(object) {
      if (object->is_owned && !object->parent && (!next || (next->is_orphan && !object->is_orphan)) &&
          !scan_is_needed(object))
        next = object;
    }
    if (!next) break;
    destroy(next);
  }
  SCAN_FOR_EACH(object) {
    if (object->is_owned) scan_abandon(object);
  }
  memset(scan_objects, 0, (size_t)scan_object_count * sizeof *scan_objects);
}
