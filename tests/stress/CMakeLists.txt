# The random tester, and the same play with mirrors, beside a twin, and with each allocation failing
# in turn.
add_library(gasket_stress_game OBJECT game.c game_rules.c spell_rules.c moves.c param_moves.c place_moves.c
  missile_moves.c invariants.c)
gasket_configure_target(gasket_stress_game)
target_link_libraries(gasket_stress_game PUBLIC gasket_testing)

foreach(name random_play mirrored_play twin_play failing_allocations)
  add_executable(test_stress_${name} test_${name}.c)
  gasket_configure_target(test_stress_${name})
  target_link_libraries(test_stress_${name} PRIVATE gasket_stress_game)
  gasket_add_test(stress/${name} test_stress_${name})
endforeach()
