---@param settings table
function love.conf(settings)
  settings.identity = "gasket-arena"
  settings.window.title = "Gasket Arena"
  settings.window.width, settings.window.height = 1280, 720
  settings.window.resizable = true
  settings.window.msaa = 4
  settings.modules.audio, settings.modules.sound = false, false
  settings.modules.physics, settings.modules.joystick = false, false
end
