-- | Turns the answer on stdin into a module, on stdout, that exports its last function.
module Prepare (main) where

import Data.Char (isAlphaNum, isPunctuation, isSpace, isSymbol)
import Data.List (isPrefixOf)
import System.Exit (die)
import System.IO (hSetEncoding, stdin, stdout, utf8)

data Token = Token
  { text :: String,
    offset :: Int,
    column :: Int,
    -- | How many brackets and layout blocks are open before it.
    depth :: Int
  }

main :: IO ()
main = do
  mapM_ (`hSetEncoding` utf8) [stdin, stdout]
  source <- getContents
  case lastDeclaration (tokens source) of
    declaration@(first : _)
      | text first `notElem` words "import data type newtype class instance infix infixl infixr" ->
          putStr (answerModule source first (definedName declaration))
    _ -> die "the answer must end with a function: its equations, or an expression"

answerModule :: String -> Token -> Maybe String -> String
answerModule source start name =
  unlines (pragmas ++ ["module Answer (underpar'answer) where", "{-# LINE 1 \"main.hs\" #-}"]) ++ body
  where
    pragmas = filter ("{-#" `isPrefixOf`) (takeWhile isBlank (lexemes source))
    (before, expression) = splitAt (offset start) source
    -- The parameter lifts the monomorphism restriction, and leaves the types to the caller.
    binding = "\nunderpar'answer () ="
    body = case name of
      Just defined -> source ++ binding ++ " (Answer." ++ defined ++ ")\n"
      Nothing -> before ++ binding ++ "\n" ++ indent (replicate (column start) ' ' ++ expression)
    indent = unlines . map (' ' :) . lines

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

lastDeclaration :: [Token] -> [Token]
lastDeclaration = collect [] . dropWhile ((== ";") . text) . reverse
  where
    collect found (token : earlier)
      | depth token == 0 && text token == ";" = found
      | column token == 0 = token : found
      | otherwise = collect (token : found) earlier
    collect found [] = found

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
