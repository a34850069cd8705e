local child = require("tests.lua.support.child")
local project = require("tests.lua.rules.support.project")
local sheets = require("tests.lua.rules.support.sheets")

local sheet, rows = sheets.project, sheets.rows

describe("a sheet's encoding", function()
  for _, case in ipairs({
    { "windows-1252", "\201\112\233\101\128", "Épée€" },
    { "CP1251", "\195\238\235\229\236", "Голем" },
    { "Windows-1250", "\175\243\179\119", "Żółw" },
    { "GBK", "\202\175\205\183\200\203", "石头人" },
    { "Shift-JIS", "\131\092\135\064\149\092", "ソ①表" },
    { "euc-kr", "\176\241\183\189\140\099", "골렘똠" },
    { "big5", "\165\092\164\210", "功夫" },
    { "macintosh", "\131\112\142\101", "Épée" },
    { "windows-1258", "\208\097", "Đa" },
  }) do
    it("can be " .. case[1] .. ", which is never guessed", function()
      local text = "n,name\r\n1,Rat\r\n2," .. case[2]
      sheet(text):fails({ "t.csv:3: the file is not UTF-8", "{ encoding = " })
      assert.same({ n = 2, name = case[3] }, rows(text, ("{ encoding = %q }"):format(case[1]))[2])
    end)
  end

  it("is what a byte-order mark says, whatever the option", function()
    assert.same({ { a = "é" } }, rows("\239\187\191a\né\n", '{ encoding = "gbk" }'))
    assert.same({ { a = "é" } }, rows("\254\255\0a\0\n\0\233"))
    local utf32 = "\255\254\0\0a\0\0\0\n\0\0\0\233\0\0\0"
    if child.on_windows then
      sheet(utf32):fails({ "t.csv: this system cannot convert UTF-32; save the file as UTF-8" })
    else
      assert.same({ { a = "é" } }, rows(utf32))
    end
  end)

  it("must be named for UTF-16 without a mark", function()
    local text = ("a,b\n1,2\n"):gsub(".", "%0\0")
    sheet(text):fails({ "t.csv: ", "UTF-16 without a byte-order mark", "{ encoding = " })
    assert.same({ { a = 1, b = 2 } }, rows(text, '{ encoding = "UTF-16LE" }'))
  end)

  it("must fit the bytes", function()
    sheet("a\nb\n\202", '{ encoding = "gbk" }'):fails({ "t.csv:3: the file is not gbk" })
    sheet("a\n\192\128\n"):fails({ "t.csv:2: the file is not UTF-8" })
    sheet("\239\187\191a\n\233\n"):fails({ "t.csv:2: the file is damaged or half-written UTF-8" })
  end)

  it("must be a known one", function()
    sheet("a\n1\n", '{ encoding = "shift-jiz" }'):fails({
      'rules.lua:1: unknown encoding "shift-jiz" (did you mean "shift_jis"?)',
    })
  end)

  it("holds for a tag list, and through reloads", function()
    local rules = project.loaded({
      ["rules.lua"] = 'load_tags("t.ini", { encoding = "windows-1252" })',
      ["t.ini"] = '+GameplayTagList=(Tag="A",DevComment="\233")\n',
    })
    assert.same({ 'tag "B"' }, rules:edit('"A"', '"B"', "t.ini"):reload().added)
    rules.files["t.ini"] = ""
    rules:reload_fails({ "t.ini: the file is empty" })
  end)
end)

describe("a rule file that is not UTF-8", function()
  it("is refused at its line", function()
    project
      .new('\narchetype "\201p\233e" {}')
      :fails({ "rules.lua:2: the file is not UTF-8; save it" })
  end)
end)

describe("a sheet that has been saved again as UTF-8", function()
  it("is a mistake that names a leftover option, unless it is ASCII or has a mark", function()
    for _, name in ipairs { "windows-1252", "gbk", "shift_jis", "koi8-r" } do
      local options = ("{ encoding = %q }"):format(name)
      sheets
        .project("name;v\nÄsche;1\n", options)
        :fails({ "valid UTF-8", name, "remove the option" })
      assert.equal("Ash", sheets.rows("name;v\nAsh;1\n", options)[1].name)
      assert.equal("Äsche", sheets.rows("\239\187\191name;v\nÄsche;1\n", options)[1].name)
    end
  end)
end)
