-- | Turns the answer on stdin into a module, on stdout, that exports its function.
module Prepare (main) where

import Data.Char (isAlphaNum, isPunctuation, isSpace, isSymbol)
import Data.List (intercalate, isPrefixOf, nub, partition)
import Data.Maybe (fromMaybe, isNothing)
import System.Exit (die)
import System.IO (hSetEncoding, stdin, stdout, utf8)

data Token = Token
  { text :: String,
    offset :: Int,
    column :: Int,
    -- | How many brackets and layout blocks are open before it.
    depth :: Int
  }

-- | One of the top level. The name is of what it defines.
data Declaration = Declaration {name :: Maybe String, body :: [Token]}

main :: IO ()
main = do
  mapM_ (`hSetEncoding` utf8) [stdin, stdout]
  source <- withoutShebang <$> getContents
  let declarations = [Declaration (definedName parts) parts | parts <- split (tokens source)]
  case choices (filter (isValue declarations) declarations) of
    [] -> die "the answer must end with a function: its equations, or an expression"
    found -> putStr (answerModule source declarations found)
  where
    withoutShebang source = if "#!" `isPrefixOf` source then dropWhile (/= '\n') source else source

startsWith :: String -> Declaration -> Bool
startsWith keywords = any ((`elem` words keywords) . text) . take 1 . body

-- | Whether it is an equation or an expression. @f::T@ is a signature only if @f@ is defined here.
isValue :: [Declaration] -> Declaration -> Bool
isValue declarations declaration = not (startsWith keywords declaration || isSignature)
  where
    keywords = "import data type newtype class instance default deriving foreign infix infixl infixr"
    (before, rest) = break (== "::") (map text (body declaration))
    isSignature = not (null rest) && all (\word -> word `elem` ["(", ")", ","] || Just word `elem` map name declarations) before

-- | What may be the answer: the expressions, or else the functions that are not helpers. A helper is used,
-- however indirectly, by a function that it does not use.
choices :: [Declaration] -> [Declaration]
choices values = case filter (isNothing . name) values of
  [] -> [value | value@(Declaration (Just own) _) <- values, not (any (`hasHelper` own) defined)]
  expressions -> expressions
  where
    defined = nub [own | Declaration (Just own) _ <- values]
    hasHelper user own = own `elem` reached [user] && user `notElem` reached [own]
    reached names =
      let used = [text token | Declaration (Just user) parts <- values, user `elem` names, token <- parts]
          more = nub (names ++ filter (`elem` defined) used)
       in if length more == length names then names else reached more

-- | Imports go first, wherever they were written. Every declaration keeps its line and its column.
answerModule :: String -> [Declaration] -> [Declaration] -> String
answerModule source declarations found =
  unlines (pragmas ++ [header] ++ map declare (imports ++ filter (not . isTheExpression) others) ++ ours)
  where
    pragmas = filter ("{-#" `isPrefixOf`) (takeWhile isBlank (lexemes source))
    header = "module Answer (underpar'answer, underpar'remark) where"
    (imports, others) = partition (startsWith "import") declarations
    answer = last found
    isTheExpression other = isNothing (name answer) && map offset (body other) == map offset (body answer)
    original parts = take (offset (last parts) + length (text (last parts)) - offset (head parts)) (drop (offset (head parts)) source)
    linePragma token = "{-# LINE " ++ show (1 + length (filter (== '\n') (take (offset token) source))) ++ " \"main.hs\" #-}\n"
    declare (Declaration _ parts) = linePragma (head parts) ++ take (column (head parts)) (';' : repeat ' ') ++ original parts
    -- The parameter lifts the monomorphism restriction, and leaves the types to the caller.
    binding = "underpar'answer () ="
    indented parts = unlines (map (' ' :) (lines (replicate (column (head parts)) ' ' ++ original parts)))
    ours = ("underpar'remark = " ++ show remark) : case answer of
      Declaration (Just own) _ -> [binding ++ " (Answer." ++ own ++ ")"]
      Declaration Nothing parts -> [binding, linePragma (head parts) ++ indented parts]
    names = nub (map (fromMaybe "an expression" . name) found)
    remark = concat [guessed ++ intercalate ", " names ++ "\n" | length names > 1]
    guessed = "underpar: cannot tell which function is the answer, so the last of these is called: "

-- | Splits a source, losing nothing. The Prelude's 'lex' knows no comments, and not every escape.
lexemes :: String -> [String]
lexemes [] = []
lexemes source = let (lexeme, rest) = splitAt (size source) source in lexeme : lexemes rest
  where
    size ('{' : '-' : rest) = 2 + comment (1 :: Int) rest
    size ('"' : rest) = 1 + quoted '"' rest
    size ('\'' : rest) = 1 + quoted '\'' rest
    size rest@(first : _)
      | isLineComment (takeWhile isOperator rest) = length (takeWhile (/= '\n') rest)
      | isOperator first = length (takeWhile isOperator rest)
      | isWord first = length (takeWhile isWord rest)
    size _ = 1
    isLineComment symbols = length symbols > 1 && all (== '-') symbols
    isWord character = isAlphaNum character || character `elem` "_'"
    comment 0 _ = 0
    comment open ('-' : '}' : rest) = 2 + comment (open - 1) rest
    comment open ('{' : '-' : rest) = 2 + comment (open + 1) rest
    comment open rest = if null rest then 0 else 1 + comment open (drop 1 rest)
    quoted quote ('\\' : _ : rest) = 2 + quoted quote rest
    quoted quote (first : rest) | first /= quote = 1 + quoted quote rest
    quoted _ _ = 1

isOperator :: Char -> Bool
isOperator character = (isSymbol character || isPunctuation character) && character `notElem` "()[]{},;`'\"_"

isBlank :: String -> Bool
isBlank lexeme = all isSpace lexeme || "{-" `isPrefixOf` lexeme || isComment
  where
    isComment = "--" `isPrefixOf` lexeme && all (== '-') (takeWhile isOperator lexeme)

tokens :: String -> [Token]
tokens = go 0 0 [] . lexemes
  where
    go _ _ _ [] = []
    go at across open (lexeme : rest)
      | isBlank lexeme = next open
      | otherwise = Token lexeme at across (length current) : next (nest lexeme current)
      where
        current = if across == 0 then [] else open
        next stack = go (at + length lexeme) (foldl advance across lexeme) stack rest
    advance across character = if character == '\n' then 0 else across + 1

-- | What is open after a token, innermost first.
nest :: String -> [String] -> [String]
nest lexeme open
  | lexeme == "{", block : outer <- open, block `elem` blocks = lexeme : outer
  | lexeme `elem` brackets ++ blocks = lexeme : open
  | lexeme `elem` [")", "]", "}"] = drop 1 (dropWhile (`notElem` brackets) open)
  | lexeme == "in", (_, "let" : outer) <- break (`elem` "let" : brackets) open = outer
  | otherwise = open
  where
    brackets = ["(", "[", "{"]
    blocks = ["let", "where", "do", "of"]

-- | Into the declarations of the top level.
split :: [Token] -> [[Token]]
split [] = []
split (first : rest)
  | isSeparator first = split rest
  | otherwise = let (own, later) = break (\token -> isSeparator token || column token == 0) rest in (first : own) : split later
  where
    isSeparator token = depth token == 0 && text token == ";"

-- | The function that a declaration defines; nothing if it is an expression.
definedName :: [Token] -> Maybe String
definedName declaration = case break endsPatterns declaration of
  (patterns, end : _) | text end /= "\\" -> nameIn 0 patterns
  _ -> Nothing
  where
    endsPatterns token = depth token == 0 && text token `elem` ["=", "|", "\\"]

-- | The name on the left of an equation: @a#b@, @a\`f\`b@, @f a b@, or one of those in brackets.
nameIn :: Int -> [Token] -> Maybe String
nameIn level patterns = case (dropWhile (not . isInfix) outer, outer) of
  ("`" : name : _, _) -> Just name
  (operator : _, _) -> Just operator
  (_, "(" : _) -> nameIn (level + 1) (takeWhile ((> level) . depth) (drop 1 patterns))
  (_, name : _) -> Just name
  _ -> Nothing
  where
    outer = [text token | token <- patterns, depth token == level]
    isInfix lexeme = lexeme == "`" || all isOperator lexeme && lexeme `notElem` ["@", "~"] && take 1 lexeme /= ":"
