/* The methods for positions, motion and teams. */
#include "methods/methods.h"

static gk_body_info gkl_body_info(lua_State *L, const gkl_handle *self) {
    gk_body_info info;
    gkl_check(L, self->world, gk_describe_body(self->world->core, self->as.entity, &info));
    return info;
}

static int gkl_push_coordinates(lua_State *L, gkl_world *world, gk_point point) {
    gkl_push_float(L, world, point.x);
    gkl_push_float(L, world, point.y);
    gkl_push_float(L, world, point.z);
    return 3;
}

/* Reads arguments from 2 up to `last`: x, y and perhaps z, or else one point. */
static gk_point gkl_check_coordinates(lua_State *L, gkl_world *world, int last) {
    gk_point point = {0, 0, 0};
    if (last == 2 && lua_type(L, 2) != LUA_TNUMBER) {
        gkl_reader reader;
        gkl_start_reader(&reader, L, world, 2);
        reader.what = "its argument";
        gkl_read_point(&reader, 2, &point);
        return point;
    }
    point.x = gkl_check_number(L, 2, "x");
    point.y = gkl_check_number(L, last < 3 ? lua_gettop(L) + 1 : 3, "y");
    if (last > 3 && !lua_isnil(L, 4))
        point.z = gkl_check_number(L, 4, "z");
    return point;
}

static int gkl_entity_position(lua_State *L, gkl_handle *self) {
    gk_body_info info = gkl_body_info(L, self);
    if (info.has_position)
        return gkl_push_coordinates(L, self->world, info.position);
    lua_pushnil(L);
    return 1;
}

static int gkl_entity_facing(lua_State *L, gkl_handle *self) {
    return gkl_push_coordinates(L, self->world, gkl_body_info(L, self).facing);
}

static int gkl_entity_radius_field(lua_State *L, gkl_handle *self) {
    gkl_push_float(L, self->world, gkl_body_info(L, self).radius);
    return 1;
}

static int gkl_entity_gliding_field(lua_State *L, gkl_handle *self) {
    lua_pushboolean(L, gkl_body_info(L, self).is_gliding);
    return 1;
}

static int gkl_entity_move_to(lua_State *L, gkl_handle *self) {
    gk_point to = gkl_check_coordinates(L, self->world, lua_gettop(L));
    return gkl_finish(L, self->world, gk_move_to(gkl_begin(L, self->world), self->as.entity, to));
}

static int gkl_entity_face(lua_State *L, gkl_handle *self) {
    gk_point way = gkl_check_coordinates(L, self->world, lua_gettop(L));
    return gkl_finish(L, self->world, gk_face(gkl_begin(L, self->world), self->as.entity, way));
}

static int gkl_entity_glide(lua_State *L, gkl_handle *self) {
    int last = lua_gettop(L) > 3 ? lua_gettop(L) : 3;
    double seconds = gkl_check_number(L, last, "its last argument, the seconds,");
    gk_point to = gkl_check_coordinates(L, self->world, last - 1);
    return gkl_finish(L, self->world,
                      gk_glide(gkl_begin(L, self->world), self->as.entity, to, seconds));
}

static int gkl_entity_distance(lua_State *L, gkl_handle *self) {
    gkl_reader reader;
    gk_spot other;
    double distance = 0;
    gkl_start_reader(&reader, L, self->world, 2);
    reader.what = "its argument";
    gkl_read_spot(&reader, 2, &other);
    gkl_check(L, self->world, gk_distance(self->world->core, self->as.entity, other, &distance));
    gkl_push_float(L, self->world, distance);
    return 1;
}

GKL_NORETURN static void gkl_wrong_move(lua_State *L, size_t number) {
    gkl_error(L, "move %d must be an entity, x, y and perhaps z", (int)number);
}

enum {
    GKL_PUSHES_OF_A_MOVE = 5,
    GKL_MOVES_BETWEEN_POPS = 32
};

/* Reads one from `place` on in a table, and returns the place after it. It finds the item at that
 * place on top of the stack, and leaves the next there, since it has to look at it for a z. */
static inline int gkl_read_move(lua_State *L, gkl_world *world, int table, int place, gk_move *move,
                                size_t number) {
    const gkl_handle *handle = (const gkl_handle *)lua_touserdata(L, -1);
    if (!handle || !lua_getmetatable(L, -1) ||
        lua_topointer(L, -1) != world->module->classes[GKL_ENTITY].identity ||
        gkl_raw_item(L, table, place + 1) != LUA_TNUMBER ||
        gkl_raw_item(L, table, place + 2) != LUA_TNUMBER)
        gkl_wrong_move(L, number);
    move->entity = handle->world == world ? handle->as.entity
                                          : gkl_check_entity(L, world, lua_gettop(L) - 3, "a move");
    move->to.x = (double)lua_tonumber(L, -2);
    move->to.y = (double)lua_tonumber(L, -1);
    move->to.z = 0;
    if (gkl_raw_item(L, table, place + 3) != LUA_TNUMBER)
        return place + 3;
    move->to.z = (double)lua_tonumber(L, -1);
    lua_rawgeti(L, table, place + 4);
    return place + 4;
}

static size_t gkl_read_flat_moves(lua_State *L, gkl_world *world, int length, gk_move *moves) {
    int top = lua_gettop(L);
    size_t count = 0;
    luaL_checkstack(L, GKL_MOVES_BETWEEN_POPS * GKL_PUSHES_OF_A_MOVE + LUA_MINSTACK, NULL);
    for (int place = 1; place <= length; lua_settop(L, top)) {
        lua_rawgeti(L, 2, place);
        for (int i = 0; i < GKL_MOVES_BETWEEN_POPS && place <= length; i++, count++)
            place = gkl_read_move(L, world, 2, place, &moves[count], count + 1);
    }
    return count;
}

static size_t gkl_read_listed_moves(lua_State *L, gkl_world *world, int length, gk_move *moves) {
    int top = lua_gettop(L);
    for (int place = 1; place <= length; place++, lua_settop(L, top)) {
        if (gkl_raw_item(L, 2, place) != LUA_TTABLE)
            gkl_wrong_move(L, (size_t)place);
        lua_rawgeti(L, top + 1, 1);
        if (gkl_read_move(L, world, top + 1, 1, &moves[place - 1], (size_t)place) == 4 &&
            !lua_isnil(L, -1))
            gkl_wrong_move(L, (size_t)place);
    }
    return (size_t)length;
}

/* The moves are kept by the world, so that a call for each frame makes no garbage. */
static gk_move *gkl_room_for_moves(lua_State *L, gkl_world *world, size_t count) {
    gkl_push_stored(L, world, GKL_MOVES);
    if (gkl_raw_length(L, -1) < count * sizeof(gk_move)) {
        lua_newuserdata(L, (count + count / 2) * sizeof(gk_move));
        lua_pushvalue(L, -1);
        gkl_store(L, world, GKL_MOVES);
    }
    return (gk_move *)lua_touserdata(L, -1);
}

static int gkl_world_move_all(lua_State *L, gkl_handle *self) {
    gkl_world *world = self->world;
    if (!lua_istable(L, 2))
        gkl_type_error(L, 2, "its argument", "a list of moves");
    size_t length = gkl_raw_length(L, 2);
    lua_settop(L, 2);
    lua_pushnil(L);
    if (length == 0 && lua_next(L, 2))
        gkl_error(L, "its argument must be a list of moves, as in { { hero, 3, 4 } }");
    lua_rawgeti(L, 2, 1);
    bool is_flat = !lua_istable(L, -1);
    gk_move *moves = gkl_room_for_moves(L, world, is_flat ? length / 3 + 1 : length);
    size_t count = is_flat ? gkl_read_flat_moves(L, world, (int)length, moves)
                           : gkl_read_listed_moves(L, world, (int)length, moves);
    return gkl_finish(L, world, gk_move_all(gkl_begin(L, world), moves, count));
}

static int gkl_entity_team_field(lua_State *L, gkl_handle *self) {
    gk_name team = 0;
    gkl_check(L, self->world, gk_team_of(self->world->core, self->as.entity, &team));
    gkl_push_name(L, self->world, team);
    return 1;
}

static int gkl_entity_set_team(lua_State *L, gkl_handle *self) {
    gk_name team = lua_isnoneornil(L, 2) ? 0 : gkl_check_name(L, self->world, 2, "the team");
    return gkl_finish(L, self->world,
                      gk_set_team(gkl_begin(L, self->world), self->as.entity, team));
}

static int gkl_entity_relation(lua_State *L, gkl_handle *self) {
    gk_entity other = gkl_check_entity(L, self->world, 2, "its argument");
    gk_relation relation = GK_NEUTRAL;
    gkl_check(L, self->world, gk_relation_of(self->world->core, self->as.entity, other, &relation));
    lua_pushstring(L, gk_relation_names()[relation]);
    return 1;
}

static int gkl_world_set_relation(lua_State *L, gkl_handle *self) {
    gkl_world *world = self->world;
    gk_name team = gkl_check_name(L, world, 2, "the first team");
    gk_name other = gkl_check_name(L, world, 3, "the second team");
    int relation = GK_ALLY + gkl_check_choice(L, 4, "the relation", gk_relation_names() + GK_ALLY);
    return gkl_finish(L, world,
                      gk_set_relation(gkl_begin(L, world), team, other, (gk_relation)relation));
}

void gkl_open_places(lua_State *L, gkl_module *module) {
    static const gkl_member of_entity[] = {
        {"team", gkl_entity_team_field, GKL_FIELD},
        {"radius", gkl_entity_radius_field, GKL_FIELD},
        {"gliding", gkl_entity_gliding_field, GKL_FIELD},
        {"position", gkl_entity_position, GKL_METHOD},
        {"facing", gkl_entity_facing, GKL_METHOD},
        {"move_to", gkl_entity_move_to, GKL_METHOD},
        {"face", gkl_entity_face, GKL_METHOD},
        {"glide", gkl_entity_glide, GKL_METHOD},
        {"distance", gkl_entity_distance, GKL_METHOD},
        {"set_team", gkl_entity_set_team, GKL_METHOD},
        {"relation", gkl_entity_relation, GKL_METHOD},
        GKL_END_OF_MEMBERS,
    };
    static const gkl_member of_world[] = {
        {"move_all", gkl_world_move_all, GKL_METHOD},
        {"set_relation", gkl_world_set_relation, GKL_METHOD},
        GKL_END_OF_MEMBERS,
    };
    gkl_add_members(L, module, GKL_ENTITY, of_entity);
    gkl_add_members(L, module, GKL_WORLD, of_world);
}
