/* What holds while rule code runs: its limits, its locale and its `world`. */
#ifndef GKL_FRAMES_H
#define GKL_FRAMES_H

#include "base/base.h"

/* watchdog.c */

void gkl_enter_frame(gkl_frame *frame, gkl_world *world, lua_State *thread, bool guarded);
void gkl_leave_frame(gkl_frame *frame);
/* What rule files count down. */
int64_t gkl_steps_left(gkl_world *world);
void gkl_set_steps_left(gkl_world *world, int64_t left);
/* Sets the counts of steps and of bytes, as at a wait that a replay passes over. */
void gkl_start_counting(gkl_frame *frame, int64_t spent, int64_t grown);
/* For the innermost frame. */
int64_t gkl_steps_spent(const gkl_frame *frame);
/* Lets off the memory that has been taken since the watchdog last looked. */
void gkl_excuse_growth(gkl_frame *frame);
/* Looks at Lua's memory, and returns by how many bytes it has grown since the last look. */
int64_t gkl_note_growth(lua_State *L, gkl_frame *frame);
/* Stops a guarded frame that is past a limit, or would be with more bytes. Returns by how many
 * Lua's memory has grown since the last look. */
int64_t gkl_check_frame(lua_State *L, gkl_frame *frame, int64_t wanted);
/* Stops the frame, if it is not stopped yet, and raises its error. */
GKL_NORETURN void gkl_stop_frame(lua_State *L, gkl_frame *frame, gkl_stop why);
/* Writes why a frame was stopped. */
enum {
    GKL_STOP_TEXT_SIZE = GKL_PLACE_SIZE + 200
};
void gkl_describe_stop(const gkl_frame *frame, char text[GKL_STOP_TEXT_SIZE]);
int gkl_native_refill(lua_State *L);

/* threads.c */

/* Never raises. */
void gkl_switch_fiber(gkl_module *module, int64_t fiber);
/* After any Lua code, which may have slept while other fibers called. */
static inline void gkl_return_to_fiber(gkl_module *module, int64_t fiber) {
    if (module->fiber != fiber)
        gkl_switch_fiber(module, fiber);
}
/* Raises that another fiber is in the middle of a call to the world, and where. */
GKL_NORETURN void gkl_refuse_busy(lua_State *L, const gkl_world *world);
/* lua_pcall for all results, of host code during which other fibers must keep out of the world. */
int gkl_pcall_in_world(lua_State *L, gkl_world *world, int arguments);
/* For the new coroutine on top of the stack. */
void gkl_note_script_thread(lua_State *L, const gkl_module *module);
void gkl_open_threads(lua_State *L, gkl_module *module);

/* debug_hook.c */

/* Gives one of the world's threads the host's debugger, and a count hook unless `step` is 0. */
void gkl_set_hook(gkl_module *module, lua_State *thread, int step);
void gkl_hook_every(lua_State *thread, gkl_frame *frame, int step);
/* Has the innermost frame counted by a hook. */
void gkl_count_instructions(gkl_frame *frame);
/* Whether nothing else would count the steps of the function at an index. */
bool gkl_needs_hook(lua_State *L, gkl_world *world, int index);
/* The same, and if so readies it for that. */
bool gkl_prepare_hook(lua_State *L, gkl_world *world, int index);
/* Keeps LuaJIT from compiling the function at an index. */
void gkl_keep_interpreted(lua_State *L, const gkl_module *module, int index, bool inner_too);
void gkl_follow_host_hook(lua_State *L, gkl_module *module);
/* For each call from Lua: keeps up with a debugger on the caller's thread. */
static inline void gkl_notice_debugger(lua_State *L, gkl_module *module) {
    if (!module->is_luajit && (module->host_hook || lua_gethook(L)))
        gkl_follow_host_hook(L, module);
}

/* locale.c */

/* For the module on top of the stack. */
void gkl_open_locale(lua_State *L, gkl_module *module);
/* Switches to the C locale or back to the host's, and returns whether it was the C locale. */
bool gkl_use_c_locale(gkl_module *module, bool wanted);
int gkl_native_in_c_locale(lua_State *L);
int gkl_native_in_host_locale(lua_State *L);

/* closures.c */

/* Whether the function at an index has been through the loader's pass. */
bool gkl_is_rule_function(lua_State *L, int index);
extern const luaL_Reg gkl_closure_natives[];

/* sharing.c */

/* Points a stand-in at a world, and returns the one before. Never raises. */
gkl_world *gkl_stand_in_for(gkl_stand_in *stand_in, gkl_world *world);
/* Replaces what shared rules are handing to the host with what it means in this world. */
void gkl_resolve_stand_in(lua_State *L, gkl_world *world, int index);
/* The same for a function of theirs, which the host may call at any time. */
void gkl_bind_to_world(lua_State *L, gkl_world *world, int index);
int gkl_native_stand_in(lua_State *L);
void gkl_open_sharing(lua_State *L, gkl_module *module);

#endif
